//! What makes a PDF/A-3 a ZUGFeRD invoice: the attached XML, and the metadata that announces it.

use einmal_billing::calendar::Day;
use krilla::embed::{AssociationKind, EmbeddedFile, MimeType};
use lopdf::Object;

use super::{PdfError, archive};

/// The name that the profile XRECHNUNG prescribes.
const FILE_NAME: &str = "xrechnung.xml";

const NAMESPACE: &str = "urn:factur-x:pdfa:CrossIndustryDocument:invoice:1p0#";

/// Name, value and meaning.
const PROPERTIES: [(&str, &str, &str); 4] = [
    ("DocumentType", "INVOICE", "The kind of document"),
    ("DocumentFileName", FILE_NAME, "The name of the attached XML"),
    ("Version", "1.0", "The version of the schema"),
    ("ConformanceLevel", "XRECHNUNG", "The profile of the attached XML"),
];

pub fn attachment(cii: &[u8], issued_on: Day) -> EmbeddedFile {
    EmbeddedFile {
        path: FILE_NAME.into(),
        mime_type: MimeType::new("text/xml"),
        description: Some("XRechnung".into()),
        association_kind: AssociationKind::Alternative,
        data: cii.to_vec().into(),
        modification_date: Some(archive::date(issued_on)),
        compress: Some(true),
        location: None,
    }
}

/// krilla takes no XMP of ours, so it is added to the finished file.
pub fn announce(pdf: &[u8]) -> Result<Vec<u8>, PdfError> {
    let mut file = lopdf::Document::load_mem(pdf).map_err(PdfError::writer)?;
    let metadata = metadata(&mut file).map_err(PdfError::writer)?;
    let xmp = extended(&String::from_utf8_lossy(&metadata.content));
    let xmp = xmp.ok_or_else(|| PdfError::writer("its metadata has no extension schemas"))?;
    metadata.set_content(xmp.into_bytes());
    let mut bytes = Vec::with_capacity(pdf.len());
    file.save_to(&mut bytes).map_err(PdfError::writer)?;
    Ok(bytes)
}

fn metadata(file: &mut lopdf::Document) -> lopdf::Result<&mut lopdf::Stream> {
    let id = file.catalog()?.get(b"Metadata").and_then(Object::as_reference)?;
    file.get_object_mut(id)?.as_stream_mut()
}

/// PDF/A wants every foreign property described, and allows only one list of descriptions.
fn extended(xmp: &str) -> Option<String> {
    let (head, rest) = xmp.split_once("</rdf:Bag></pdfaExtension:schemas>")?;
    let (middle, tail) = rest.split_once("</rdf:RDF>")?;
    let values = PROPERTIES.map(|(name, value, _)| format!("<fx:{name}>{value}</fx:{name}>"));
    let descriptions = PROPERTIES.map(|(name, _, meaning)| {
        format!(
            "<rdf:li rdf:parseType=\"Resource\">\
             <pdfaProperty:name>{name}</pdfaProperty:name>\
             <pdfaProperty:valueType>Text</pdfaProperty:valueType>\
             <pdfaProperty:category>external</pdfaProperty:category>\
             <pdfaProperty:description>{meaning}</pdfaProperty:description></rdf:li>"
        )
    });
    let (values, descriptions) = (values.concat(), descriptions.concat());
    Some(format!(
        "{head}<rdf:li rdf:parseType=\"Resource\">\
         <pdfaSchema:schema>Factur-X PDFA Extension Schema</pdfaSchema:schema>\
         <pdfaSchema:namespaceURI>{NAMESPACE}</pdfaSchema:namespaceURI>\
         <pdfaSchema:prefix>fx</pdfaSchema:prefix>\
         <pdfaSchema:property><rdf:Seq>{descriptions}</rdf:Seq></pdfaSchema:property>\
         </rdf:li></rdf:Bag></pdfaExtension:schemas>{middle}\
         <rdf:Description rdf:about=\"\" xmlns:fx=\"{NAMESPACE}\">{values}</rdf:Description>\
         </rdf:RDF>{tail}"
    ))
}
