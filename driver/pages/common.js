"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

/** Sets attributes and `on...` listeners. Children that are strings become text, never markup. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child != null && child !== false) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const formatCompact = (number) => compact.format(number).replace("K", "k").replace("B", "G");
const formatExact = (number) => number.toLocaleString("en");

/** Decodes what `Packed` in page.rs has encoded. */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const createTable = (headings, rows) =>
  html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
