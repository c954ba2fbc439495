// The verify page as one file. The hub joins this module and its imports into one script.

import { h } from "./lib/dom.js";
import { showPage } from "./lib/frame.js";
import { verifyPage } from "./pages/verify.js";

const saved = location.protocol === "file:";
const saveLink = !saved && h("a.button", { href: location.pathname, download: "soma-verify.html" }, "Save as one file");
document.body.classList.toggle("saved", saved);
showPage("Verify", await verifyPage(JSON.parse(document.getElementById("keys").textContent), saveLink));
