import "@xyflow/react/dist/style.css";

import dagre from "@dagrejs/dagre";
import { Paper, Text, useComputedColorScheme } from "@mantine/core";
import { Controls, type Edge, Handle, type Node, Position, ReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import type { Trace } from "@/backend/types";
import { Link } from "@/shared/links";
import { type Lineage, lineageOf, type Step } from "./steps";

const SIZE = { width: 150, height: 68 };
const FIT = { padding: 0.03, maxZoom: 1 };
const NODE_TYPES = { step: StepCard };

export function Graph({ trace }: { trace: Trace }) {
  const { nodes, edges, height } = useMemo(() => layOut(lineageOf(trace)), [trace]);
  return (
    <Paper h={Math.min(height + 90, 480)} style={{ overflow: "hidden" }}>
      <ReactFlow
        key={nodes.length}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        className={useComputedColorScheme()}
        style={{ background: "var(--surface)" }}
        fitView
        fitViewOptions={FIT}
        nodesDraggable={false}
        nodesConnectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        proOptions={{ hideAttribution: true }}
      >
        <Controls
          showInteractive={false}
          fitViewOptions={FIT}
          orientation="horizontal"
          position="bottom-right"
        />
      </ReactFlow>
    </Paper>
  );
}

function layOut({ steps, paths }: Lineage) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 16, ranksep: 24 });
  for (const id of steps.keys()) graph.setNode(id, { ...SIZE });
  for (const { from, to, label } of paths.values()) {
    graph.setEdge(from, to, { width: label ? 80 : 0, labelpos: "c" });
  }
  dagre.layout(graph);
  const nodes = [...steps].map(([id, data]): Node<Step> => {
    const { x, y } = graph.node(id);
    return { id, data, type: "step", position: { x, y }, ...SIZE };
  });
  const edges = [...paths].map(
    ([id, { from, to, label }]): Edge => ({
      id,
      source: from,
      target: to,
      label,
      labelStyle: { fontSize: 12 },
      labelBgStyle: { fill: "var(--surface)" },
    }),
  );
  return { nodes, edges, height: graph.graph().height ?? 0 };
}

function StepCard({ data: { kind, title, detail, to, warns } }: { data: Step }) {
  const border = warns ? { borderColor: "var(--mantine-color-orange-5)" } : undefined;
  return (
    <Paper w={SIZE.width} h={SIZE.height} px={8} py={5} title={title} style={border}>
      <Handle type="target" position={Position.Left} style={{ opacity: 0 }} />
      <Text c="dimmed" fz={12}>
        {kind}
      </Text>
      <Text fw={500} truncate>
        {to ? <Link to={to}>{title}</Link> : title}
      </Text>
      <Text fz={12} truncate>
        {detail}
      </Text>
      <Handle type="source" position={Position.Right} style={{ opacity: 0 }} />
    </Paper>
  );
}
