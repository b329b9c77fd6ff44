import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { strictPort: true },
  // The content security policy allows no fonts as data URLs.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1200 },
  test: { maxWorkers: 2, testTimeout: 240_000, hookTimeout: 60_000 },
});
