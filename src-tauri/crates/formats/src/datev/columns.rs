//! The columns of DATEV's files, spelled as DATEV spells them, odd spacing included.
//!
//! Each label ends in `;`. A `#` in front marks a number, account or date; the others are text.

use std::ops::RangeInclusive;

use super::table::{Column, Layout};

pub fn bookings() -> Layout {
    let labels = [
        "#Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;#Kurs;#Basis-Umsatz;\
         WKZ Basis-Umsatz;#Konto;#Gegenkonto (ohne BU-Schlüssel);BU-Schlüssel;#Belegdatum;\
         Belegfeld 1;Belegfeld 2;#Skonto;Buchungstext;#Postensperre;Diverse Adressnummer;\
         #Geschäftspartnerbank;#Sachverhalt;#Zinssperre;Beleglink;",
        &numbered(1..=8, "Beleginfo - Art {n};Beleginfo - Inhalt {n};"),
        "KOST1 - Kostenstelle;KOST2 - Kostenstelle;#Kost-Menge;EU-Land u. UStID (Bestimmung);\
         #EU-Steuersatz (Bestimmung);Abw. Versteuerungsart;#Sachverhalt L+L;\
         #Funktionsergänzung L+L;#BU 49 Hauptfunktionstyp;#BU 49 Hauptfunktionsnummer;\
         #BU 49 Funktionsergänzung;",
        &numbered(1..=20, "Zusatzinformation - Art {n};Zusatzinformation- Inhalt {n};"),
        "#Stück;#Gewicht;#Zahlweise;Forderungsart;#Veranlagungsjahr;#Zugeordnete Fälligkeit;\
         #Skontotyp;Auftragsnummer;Buchungstyp;#USt-Schlüssel (Anzahlungen);EU-Land (Anzahlungen);\
         #Sachverhalt L+L (Anzahlungen);#EU-Steuersatz (Anzahlungen);#Erlöskonto (Anzahlungen);\
         Herkunft-Kz;Buchungs GUID;#KOST-Datum;SEPA-Mandatsreferenz;#Skontosperre;\
         Gesellschaftername;#Beteiligtennummer;Identifikationsnummer;Zeichnernummer;\
         #Postensperre bis;Bezeichnung SoBil-Sachverhalt;#Kennzeichen SoBil-Buchung;\
         #Festschreibung;#Leistungsdatum;#Datum Zuord. Steuerperiode;#Fälligkeit;\
         Generalumkehr (GU);#Steuersatz;Land;Abrechnungsreferenz;#BVV-Position;\
         EU-Land u. UStID (Ursprung);#EU-Steuersatz (Ursprung);#Abw. Skontokonto;",
    ];
    Layout { category: 21, name: "Buchungsstapel", version: 13, columns: columns(&labels) }
}

pub fn debtors() -> Layout {
    const BANK: &str = "Bankleitzahl {n};Bankbezeichnung {n};Bank-Kontonummer {n};\
        Länderkennzeichen {n};IBAN-Nr. {n};Leerfeld;SWIFT-Code {n};Abw. Kontoinhaber {n};\
        Kennz. Hauptbankverb. {n};#Bankverb {n} Gültig von;#Bankverb {n} Gültig bis;";
    let channels = ["Telefon", "Telefon GL", "E-Mail", "Internet", "Fax", "Sonstige"];
    let labels = [
        "#Konto;Name (Adressattyp Unternehmen);Unternehmensgegenstand;\
         Name (Adressattyp natürl. Person);Vorname (Adressattyp natürl. Person);\
         Name (Adressattyp keine Angabe);Adressattyp;Kurzbezeichnung;EU-Land;EU-UStID;Anrede;\
         Titel/Akad. Grad;Adelstitel;Namensvorsatz;Adressart;Straße;Postfach;Postleitzahl;Ort;\
         Land;Versandzusatz;Adresszusatz;Abweichende Anrede;Abw. Zustellbezeichnung 1;\
         Abw. Zustellbezeichnung 2;#Kennz. Korrespondenzadresse;#Adresse Gültig von;\
         #Adresse Gültig bis;",
        &channels.map(|channel| format!("{channel};Bemerkung ({channel});")).concat(),
        &numbered(1..=5, BANK),
        "Leerfeld;Briefanrede;Grußformel;Kunden-/Lief.-Nr.;Steuernummer;#Sprache;Ansprechpartner;\
         Vertreter;Sachbearbeiter;#Diverse-Konto;#Ausgabeziel;Währungssteuerung;\
         #Kreditlimit (Debitor);#Zahlungsbedingung;#Fälligkeit in Tagen (Debitor);\
         #Skonto in Prozent (Debitor);",
        &numbered(1..=2, "#Kreditoren-Ziel {n} Tg.;#Kreditoren-Skonto {n} %;"),
        "#Kreditoren-Ziel 3 Brutto Tg.;",
        &numbered(4..=5, "#Kreditoren-Ziel {n} Tg.;#Kreditoren-Skonto {n} %;"),
        "#Mahnung;#Kontoauszug;",
        &numbered(1..=3, "#Mahntext {n};"),
        "#Kontoauszugstext;#Mahnlimit Betrag;#Mahnlimit %;#Zinsberechnung;",
        &numbered(1..=3, "#Mahnzinssatz {n};"),
        "Lastschrift;Leerfeld;#Mandantenbank;Zahlungsträger;",
        &numbered(1..=15, "Indiv. Feld {n};"),
        &"Abweichende Anrede;Adressart;Straße;Postfach;Postleitzahl;Ort;Land;Versandzusatz;\
          Adresszusatz;Abw. Zustellbezeichnung 1;Abw. Zustellbezeichnung 2;#Adresse Gültig von;\
          #Adresse Gültig bis;"
            .replace(';', " (Rechnungsadresse);"),
        &numbered(6..=10, BANK),
        "Nummer Fremdsystem;#Insolvent;",
        &numbered(1..=10, "SEPA-Mandatsreferenz {n};"),
        "#Verknüpftes OPOS-Konto;#Mahnsperre bis;#Lastschriftsperre bis;#Zahlungssperre bis;\
         #Gebührenberechnung;",
        &numbered(1..=3, "#Mahngebühr {n};"),
        "#Pauschalenberechnung;",
        &numbered(1..=3, "#Verzugspauschale {n};"),
        "Alternativer Suchname;#Status;#Anschrift manuell geändert (Korrespondenzadresse);\
         Anschrift individuell (Korrespondenzadresse);\
         #Anschrift manuell geändert (Rechnungsadresse);Anschrift individuell (Rechnungsadresse);\
         #Fristberechnung bei Debitor;",
        &numbered(1..=3, "#Mahnfrist {n};"),
        "#Letzte Frist;",
    ];
    Layout { category: 16, name: "Debitoren/Kreditoren", version: 5, columns: columns(&labels) }
}

fn numbered(numbers: RangeInclusive<u32>, group: &str) -> String {
    numbers.map(|number| group.replace("{n}", &number.to_string())).collect()
}

fn columns(labels: &[&str]) -> Vec<Column> {
    let column = |label: &str| Column {
        label: label.trim_start_matches('#').to_owned(),
        is_text: !label.starts_with('#'),
    };
    labels.iter().flat_map(|group| group.split_terminator(';')).map(column).collect()
}
