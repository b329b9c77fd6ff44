import type { ImportReport } from "@/backend/types";
import { Warning } from "@/shared/feedback";
import { counted } from "@/shared/format";
import { Section } from "@/shared/layout";
import { Link, LinkButton } from "@/shared/links";
import { HOME } from "@/shared/route";
import { Notes, Outcomes, Rejections, SaveRejectedButton } from "./parts";

export function Report({ report }: { report: ImportReport }) {
  const onward = (
    <>
      <LinkButton to={{ screen: "import" }}>Import more</LinkButton>
      <LinkButton to={HOME} variant="filled">
        See the periods
      </LinkButton>
    </>
  );
  const remarkable = report.files.filter((it) => it.rejected > 0 || it.notes.length > 0);
  return (
    <>
      <Section title={`Imported ${counted(report.files.length, "file")}`} actions={onward}>
        <Outcomes counts={report} />
        {report.conflicts > 0 && (
          <Warning>
            {counted(report.conflicts, "row has", "rows have")} a known id with other content. The
            first version stands until you decide.{" "}
            <Link to={{ screen: "alerts" }}>Review alerts</Link>
          </Warning>
        )}
      </Section>
      {remarkable.map(({ delivery, name, notes, rejected, rejections }) => (
        <Section
          key={delivery}
          title={name}
          hint={
            rejected > 0 && "Rejected rows are not billed. Save them, mend them and import them."
          }
          actions={rejected > 0 && <SaveRejectedButton delivery={delivery} />}
        >
          {rejected > 0 && <Rejections rows={rejections} of={rejected} />}
          <Notes notes={notes} />
        </Section>
      ))}
    </>
  );
}
