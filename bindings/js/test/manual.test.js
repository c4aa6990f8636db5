import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

test("the manual's snippet runs, and its assertions hold", () => {
  const page = fs.readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
  const [, input] = page.match(/^```js\n(.*?)^```/ms);
  execFileSync(process.execPath, ["--input-type=module"], { input, cwd: import.meta.dirname });
});
