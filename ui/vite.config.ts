import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { strictPort: true },
  // The content security policy allows no fonts as data URLs.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
  test: { fileParallelism: false, testTimeout: 120_000, hookTimeout: 60_000 },
});
