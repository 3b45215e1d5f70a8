import script from "./generated/page.js.txt" with { type: "text" };
import base from "./styles/base.css" with { type: "text" };
import charts from "./styles/charts.css" with { type: "text" };
import controls from "./styles/controls.css" with { type: "text" };
import frame from "./styles/frame.css" with { type: "text" };
import lists from "./styles/lists.css" with { type: "text" };
import task from "./styles/task.css" with { type: "text" };

const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Teamwork</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
<body><noscript>The dashboard needs JavaScript. In a terminal, use: teamwork status --watch</noscript></body>
</html>`;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" stroke-width="4" stroke-linecap="round">
<path d="M3 5h9" stroke="#4f7fd9"/><path d="M8 12h8" stroke="#9a72d6"/><path d="M13 19h8" stroke="#36a074"/>
</svg>`;

/** All that the page loads, by path. It is embedded, because a binary or a package has no folder to read from. */
export const ASSETS: ReadonlyMap<string, { type: string; text: string }> = new Map([
  ["", { type: "text/html", text: HTML }],
  ["icon.svg", { type: "image/svg+xml", text: ICON }],
  ["page.js", { type: "text/javascript", text: script }],
  ["page.css", { type: "text/css", text: [base, frame, controls, lists, charts, task].join("\n") }],
]);
