// Shows the results of `terrace compare`. Ratios, verdicts and figures come from report/mod.rs, for each measure.

const { results, measures } = data;
const digits = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const getVerdictClass = ({ verdict }) => verdict.replaceAll(" ", "-");
const createHeadings = (...names) => names.map((name) => html("th", {}, name));
const isTimed = (measure) => measure.timings.some((timings) => timings.some(Boolean));

function formatValue(value, { unit }) {
  if (value == null) return "–";
  if (unit === "s") return value >= 1 ? `${digits.format(value)} s` : `${digits.format(value * 1000)} ms`;
  return unit === "B" ? formatCompact(value).replace(/[kMGT]?$/, " $&B") : formatCompact(value);
}

/** Round values from zero to just past `max`. */
function listTicks(max) {
  const power = 10 ** Math.floor(Math.log10(max / 4));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= max / 4);
  return Array.from({ length: Math.ceil(max / step) + 1 }, (_, index) => index * step);
}

/** A bar for one variant, against a guide at the reference. A time also has its interval and a dot for each run. */
function createBar(value, timing, referenceValue, toX) {
  const plot = svg("svg", { role: "img" }, svg("rect", { y: 2, height: 16, rx: 2, width: toX(value ?? 0) }));
  if (referenceValue != null) {
    plot.append(svg("line", { class: "guide", x1: toX(referenceValue), x2: toX(referenceValue), y1: -4, y2: 24 }));
  }
  if (timing) {
    plot.append(...timing.samples.map((seconds) => svg("circle", { cx: toX(seconds), cy: 14, r: 1.8 })));
    plot.append(svg("line", { class: "interval", x1: toX(timing.low), x2: toX(timing.high), y1: 7, y2: 7 }));
  }
  return plot;
}

function createAxis(ticks, measure, toX) {
  const createTick = (tick, index) => [
    svg("line", { x1: toX(tick), x2: toX(tick), y1: 15, y2: 20 }),
    svg(
      "text",
      { x: toX(tick), y: 11, "text-anchor": index === ticks.length - 1 ? "end" : "middle" },
      tick ? formatValue(tick, measure).replace(/\.0+(?= )/, "") : "0",
    ),
  ];
  return svg("svg", { class: "axis" }, svg("line", { x1: 0, x2: "100%", y1: 20, y2: 20 }), ticks.flatMap(createTick));
}

function createVariantTable({ variants }, programIndex, measure) {
  const [comparisons, timings] = [measure.comparisons[programIndex], measure.timings[programIndex]];
  const extents = comparisons.flatMap(({ value }, index) => timings[index]?.samples ?? value ?? 0);
  const ticks = listTicks(extents.reduce((max, value) => Math.max(max, value)) || 4);
  const toX = (value) => `${(100 * value) / ticks.at(-1)}%`;
  const rankNames = { lowest: isTimed(measure) ? "fastest" : "lowest", tied: "tied" };
  const createRow = (row, index) => {
    const strategy = Object.entries(row.strategy).map((pair) => pair.join("="));
    const label = html("td", { title: strategy.join("\n") }, row.label);
    if (row.detail != null) {
      const failure = html("td", { class: "failed", colspan: measures.length + 4 }, `${row.verdict}: ${row.detail}`);
      return html("tr", {}, label, failure);
    }
    const { value, ratio, interval, verdict, rank } = comparisons[index];
    // A variant with an earlier one's executable was not run, so it gets no bar of its own.
    const isDuplicate = row.same_code_as != null && (timings[index] || measure.name === "Instructions");
    const plot = isDuplicate
      ? html("span", { class: "quiet" }, `same executable as ${row.same_code_as}`)
      : createBar(value, timings[index], comparisons[0].value, toX);
    return html(
      "tr",
      { class: getVerdictClass({ verdict }) },
      label,
      html("td", { class: "plot" }, plot),
      html("td", { class: "ratio" }, ratio == null ? "–" : `${ratio.toFixed(2)}×`),
      html("td", { class: "quiet" }, interval && `${interval.low.toFixed(2)}–${interval.high.toFixed(2)}`),
      html("td", { class: "verdict" }, verdict, rank && html("span", { class: `rank ${rank}` }, rankNames[rank])),
      measures.map((it) =>
        html(
          "td",
          { class: it === measure ? "shown" : null },
          formatValue(it.comparisons[programIndex][index].value, it),
        ),
      ),
    );
  };
  const headings = [
    createHeadings("Variant"),
    html("th", { class: "plot" }, createAxis(ticks, measure, toX)),
    createHeadings("Ratio", isTimed(measure) ? "Interval" : "", "", ...measures.map((it) => it.name)),
  ];
  return createTable(headings.flat(), variants.map(createRow));
}

function createResponsibleLines(variants) {
  const createRow = (label, line) =>
    html(
      "tr",
      {},
      html("td", {}, label),
      html("td", { class: "left" }, `${line.event} ${formatCompact(line.reference)} → ${formatCompact(line.variant)}`),
      html("td", { class: "left quiet" }, `${line.file}:${line.line}`),
      html("td", { class: "source", title: line.text }, html("code", {}, line.text)),
    );
  const rows = variants.flatMap(({ label, lines }) => lines.map((line, index) => createRow(index ? "" : label, line)));
  return rows.length ? [html("h3", {}, "The lines whose counts change most"), html("table", {}, rows)] : [];
}

function createProgramSection(program, index, measure) {
  const { file, published = [] } = results.experiment.program[program.program_index];
  const command = [file, ...program.arguments].join(" ");
  return html(
    "section",
    { id: `program-${index}` },
    html("h2", {}, program.name),
    html("p", { class: "quiet" }, `${command} · source ${program.source_sha256.slice(0, 12)}`),
    createVariantTable(program, index, measure),
    published.map((it) => html("p", { class: "quiet" }, `Published for ${it.variant}: ${it.ratio}× (${it.source})`)),
    createResponsibleLines(program.variants),
  );
}

/** The ratio of every variant on every program, shaded where it is significant. */
function createOverview(measure) {
  const createCell = ({ value, ratio, verdict }) => {
    const heat = Math.min(60, 8 + 30 * Math.abs(Math.log2(ratio ?? 1)));
    const ratioText = ratio?.toFixed(2).concat(verdict === "too few runs" ? "?" : "");
    const valueText = value == null && verdict !== "measured" ? verdict : formatValue(value, measure);
    const text = { reference: valueText, "same code": "=" }[verdict] ?? ratioText ?? valueText;
    return html(
      "td",
      { class: `heat ${getVerdictClass({ verdict })}`, style: `--heat: ${heat}%`, title: verdict },
      text,
    );
  };
  const createRow = ({ label }, index) =>
    html(
      "tr",
      {},
      html("td", {}, label),
      measure.comparisons.map((comparisons) => createCell(comparisons[index])),
      html("td", {}, index > 0 && measure.means[index]?.toFixed(2)),
    );
  const links = results.programs.map(({ name }, index) => html("a", { href: `#program-${index}` }, name));
  return html(
    "section",
    { id: "overview" },
    html("h2", {}, `${measure.name} relative to the reference`),
    html("p", { class: "quiet" }, "Grey is not significant, ? has too few runs to tell, and = is the same executable."),
    createTable(createHeadings("Variant", ...links, "Mean"), results.programs[0].variants.map(createRow)),
  );
}

function createDownloadLink(label, fileName, type, text) {
  return html("a", { download: fileName, href: URL.createObjectURL(new Blob([text], { type })) }, label);
}

async function showMeasure(measure) {
  const [main, downloads] = ["main", "#downloads"].map((selector) => document.querySelector(selector));
  main.ariaBusy = true;
  const [figure, csv] = await Promise.all([measure.svg, data.csv].map(unpack));
  for (const button of document.querySelectorAll("#measures button")) {
    button.ariaPressed = button.textContent === measure.name;
  }
  for (const link of downloads.querySelectorAll("a")) URL.revokeObjectURL(link.href);
  downloads.replaceChildren(
    html("span", { class: "quiet" }, "Download"),
    createDownloadLink("SVG", `${measure.name.toLowerCase().replaceAll(" ", "-")}.svg`, "image/svg+xml", figure),
    createDownloadLink("CSV", "results.csv", "text/csv", csv),
    createDownloadLink("JSON", "results.json", "application/json", JSON.stringify(results, null, 2)),
  );
  main.replaceChildren();
  fill(main, {}, [
    html("section", { id: "figure" }, new DOMParser().parseFromString(figure, "image/svg+xml").documentElement),
    results.programs.length > 1 && createOverview(measure),
    results.programs.map((program, index) => createProgramSection(program, index, measure)),
  ]);
  main.ariaBusy = false;
}

document.getElementById("method").textContent = data.method.join(" ");
document
  .getElementById("method")
  .after(...data.warnings.map((text) => html("p", { class: "warning" }, `Warning: ${text}.`)));
fill(
  document.getElementById("measures"),
  {},
  measures.map((measure) => html("button", { onclick: () => showMeasure(measure) }, measure.name)),
);
showMeasure(measures.find((measure) => measure.name === data.initialMeasure));
