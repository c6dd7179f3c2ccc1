// What each source line cost: the source's margin, and a ranked list.

const MAX_RANKED_LINES = 200;

/** The events of a line, with its share of the samples as `time`. */
function getCosts(lowering, lineId) {
  const time = (lowering.samples[lineId] ?? 0) / (lowering.sampleCount || 1);
  return { time, copies: 0, allocations: 0, ...lowering.counts[lineId] };
}

const formatShare = (share) => (share ? `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%` : "");

/** A line's share of the time, its allocations, and a mark each for the optimisations made and missed there. */
function createMargin(lowering, lineId) {
  const { time, allocations, copies } = lineId ? getCosts(lowering, lineId) : {};
  const createCell = (kind, share, text, title) =>
    html(
      "span",
      { class: `cost ${kind}`, style: `--heat: ${share ? 12 + 45 * share : 0}%`, title: share ? title() : null },
      share ? text : "",
    );
  const createMark = (taken) => {
    const remarks = ((lineId && lowering.remarksByLine.get(lineId)) || []).filter((remark) => remark.taken === taken);
    const title = remarks.map((remark) => `${remark.topic} ${remark.outcome}: ${remark.reason}`).join("\n");
    return html("span", { class: `dot ${taken ? "taken" : "missed"}`, title }, title && (taken ? "●" : "▲"));
  };
  const describeTime = () => `${lowering.samples[lineId]} of ${formatExact(lowering.sampleCount)} samples`;
  const describeHeap = () => `${formatExact(allocations)} allocations, ${formatExact(copies)} copies`;
  return [
    lowering.sampleCount > 0 && createCell("time", time, formatShare(time), describeTime),
    lowering.totals &&
      createCell("heap", allocations / lowering.totals.allocations, formatCompact(allocations), describeHeap),
    createMark(true),
    createMark(false),
  ];
}

class RankedLinesView {
  constructor(lowering) {
    const lineIds = new Set([lowering.counts, lowering.samples].flatMap(Object.keys).map(Number));
    this.lines = [...lineIds].map((lineId) => ({ lineId, ...getCosts(lowering, lineId) }));
    this.keys = [...(lowering.sampleCount ? ["time"] : []), "copies", "allocations"];
    this.scroller = html("div", { class: "ranking" });
    this.element = html("div", { class: "view" }, this.scroller);
    this.controls = [];
    this.sortBy(lowering.totals.copies ? "copies" : "allocations");
  }

  sortBy(sortKey) {
    const lines = this.lines.filter((line) => this.keys.some((key) => line[key]));
    lines.sort((a, b) => b[sortKey] - a[sortKey] || b.allocations - a.allocations || b.time - a.time);
    const createHeading = (key) =>
      html("th", {}, html("button", { "aria-pressed": key === sortKey, onclick: () => this.sortBy(key) }, key));
    const createRow = ({ lineId, ...costs }) =>
      html(
        "tr",
        { "data-line": lineId, onclick: () => selectLine(lineId, this) },
        this.keys.map((key) => html("td", {}, key === "time" ? formatShare(costs.time) : formatExact(costs[key]))),
        html("td", { class: "quiet" }, lineId ? describeLine(lineId) : "runtime"),
        html("td", {}, html("code", {}, lineId ? getLineText(lineId) : "start-up and exit")),
      );
    const headings = [...this.keys.map(createHeading), html("th", {}, "line"), html("th")];
    const remainder =
      lines.length > MAX_RANKED_LINES && html("p", { class: "quiet" }, `and ${lines.length - MAX_RANKED_LINES} more`);
    this.scroller.replaceChildren(
      html("div", {}, createTable(headings, lines.slice(0, MAX_RANKED_LINES).map(createRow)), remainder),
    );
    this.update(state);
  }

  update({ lineId }) {
    for (const row of this.scroller.querySelectorAll("tbody tr")) {
      row.classList.toggle("lit", lineId > 0 && Number(row.dataset.line) === lineId);
    }
  }
}
