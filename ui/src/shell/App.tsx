import { useAsk } from "@/backend/queries";
import { StartScreen } from "@/screens/start/StartScreen";
import { Loaded } from "@/shared/feedback";
import { Shell } from "./Shell";
import { WorkBar } from "./WorkBar";

export function App() {
  return (
    <>
      <Loaded from={useAsk("session", {})}>
        {(session) =>
          session.books ? (
            <Shell key={session.books} session={session} />
          ) : (
            <StartScreen session={session} />
          )
        }
      </Loaded>
      <WorkBar />
    </>
  );
}
