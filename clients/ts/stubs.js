// Copies in the stubs and the licence, so that the tarball needs nothing else of the checkout.

import { cpSync, rmSync } from "node:fs";

for (const folder of ["dist", "src/gen"]) rmSync(folder, { recursive: true, force: true });
cpSync("../../gen/ts/src", "src/gen", { recursive: true });
cpSync("../../LICENSE", "LICENSE");
