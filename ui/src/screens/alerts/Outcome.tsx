import { Group, Paper, Stack, Text } from "@mantine/core";
import type { AlertDecision, AlertDetail } from "@/backend/types";
import { IssueButton } from "@/screens/document/IssueButton";
import { toDocument } from "@/shared/columns";
import { money } from "@/shared/format";
import { CAUSES, documentName, documentState } from "@/shared/labels";
import { Status } from "@/shared/layout";
import { Link, LinkButton } from "@/shared/links";
import { Moment } from "@/shared/overview";
import type { Route } from "@/shared/route";

/** What was decided, and the way on to the documents that follow from it. */
export function Outcome({ detail, next }: { detail: AlertDetail; next?: Route }) {
  const following = detail.documents.filter((it) => it.status === "draft" || it.corrects);
  const verdict = detail.decision?.verdict;
  const cause = verdict && "confirm" in verdict ? verdict.confirm.cause : undefined;
  return (
    <Paper component="section" aria-label="Outcome" p="sm" bg="var(--surface)">
      <Stack gap="xs">
        <Group justify="space-between" wrap="nowrap">
          <Text className="prose">
            {detail.decision ? (
              <Ruling {...detail.decision} />
            ) : (
              "The evidence went away, so there is nothing to decide."
            )}
          </Text>
          {next && (
            <LinkButton to={next} flex="none">
              Next alert
            </LinkButton>
          )}
        </Group>
        {following.map((document) => (
          <Group key={document.id} gap="xs">
            <Status {...documentState(document)} />
            <Text flex={1}>
              <Link to={toDocument(document)}>{documentName(document)}</Link> for{" "}
              <b>{money(document.gross, document.currency)}</b> gross
            </Text>
            <IssueButton draft={document} cause={cause} />
          </Group>
        ))}
      </Stack>
    </Paper>
  );
}

function Ruling({ verdict, actor, at }: AlertDecision) {
  const [what, why] =
    "confirm" in verdict
      ? ["Confirmed", CAUSES[verdict.confirm.cause]]
      : ["Dismissed", verdict.dismiss.reason];
  return (
    <>
      {what} by {actor} on <Moment at={at} />: {why}
    </>
  );
}
