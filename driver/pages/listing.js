// A scrolling listing. Only the rows in view are in the document, so its length costs nothing.

const ROW_HEIGHT = 18;
const OVERSCAN_ROWS = 10;

/** A pattern that finds `text` literally, in any case. */
const createSearchPattern = (text) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

class ListingView {
  /**
   * `rows` has the arrays `lines` and `lineIds`, and may have `numbers` and the CSS classes `kinds`.
   * `options` has the `language`, and may have `createMargin(lineId)`, `explainAbsence(lineId)`, `controls`
   * and `isSecondSide`.
   */
  constructor(rows, options) {
    Object.assign(this, { ...rows, options, state: {}, targets: [], targetIndex: 0, rowElements: new Map() });
    const maxLength = this.lines.reduce((max, line) => Math.max(max, line.length), 0);
    const size = `height: ${this.lines.length * ROW_HEIGHT}px; min-width: ${maxLength + 32}ch`;
    this.canvas = html("div", { class: "rows", style: size, onclick: (event) => this.handleClick(event) });
    const listeners = { onscroll: () => this.handleScroll(), onkeydown: (event) => this.handleKey(event) };
    this.scroller = html("div", { class: `listing ${options.language}`, tabindex: 0, ...listeners }, this.canvas);
    this.ticks = html("div", { class: "ticks" });
    this.notice = html("p", { class: "notice", hidden: "" });
    this.element = html("div", { class: "view" }, this.scroller, this.ticks, this.notice);
    this.position = html("span", { class: "position quiet" });
    const createButton = (offset, title, sign) => html("button", { title, onclick: () => this.step(offset) }, sign);
    const buttons = [createButton(-1, "Previous match", "↑"), createButton(1, "Next match", "↓")];
    this.controls = [...(options.controls ?? []), this.position, ...buttons];
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  /** Shows the selected line and the search of `state`. Unless it `isOrigin`, it scrolls to whichever has changed. */
  update({ lineId, search }, isOrigin) {
    const previous = this.state;
    if (previous.lineId === lineId && previous.search === search) return;
    this.state = { lineId, search };
    this.pattern = search ? createSearchPattern(search) : null;
    const isSearching = search && (previous.lineId === lineId || !lineId);
    this.targets = isSearching ? this.findMatches() : this.findRuns(lineId);
    // A row by itself is often just a constant that has been hoisted.
    this.targetIndex = Math.max(
      0,
      this.targets.findIndex(({ start, end }) => end > start),
    );
    const tops = new Set(this.targets.map(({ start }) => Math.floor((200 * start) / this.lines.length) / 2));
    this.ticks.replaceChildren(...[...tops].map((top) => html("i", { style: `top: ${top}%` })));
    const absence = !isSearching && lineId && !this.targets.length && this.options.explainAbsence?.(lineId);
    this.notice.hidden = !absence;
    this.notice.replaceChildren(...formatInlineCode(absence || ""));
    for (const [index, row] of this.rowElements) row.className = this.getRowClass(index);
    // Aligned views scroll together, so only one of them chooses where to.
    const followsPartner = this.options.isSecondSide && this.partner?.targets.length > 0;
    if (followsPartner && !isOrigin) this.scroller.scrollTop = this.partner.scroller.scrollTop;
    this.step(0, isOrigin || followsPartner);
  }

  findMatches() {
    const matches = [];
    this.lines.forEach((line, index) => this.pattern.test(line) && matches.push({ start: index, end: index }));
    return matches;
  }

  /** The ranges of rows that came from one source line. */
  findRuns(lineId) {
    const runs = [];
    this.lineIds.forEach((own, index) => {
      if (!lineId || own !== lineId) return;
      if (runs.length && index - runs.at(-1).end < 4) runs.at(-1).end = index;
      else runs.push({ start: index, end: index });
    });
    return runs;
  }

  /** Goes to the next or previous match of the search, even if a line has been selected since. */
  stepSearch(offset) {
    if (!this.pattern) return;
    this.targets = this.findMatches();
    this.step(offset);
  }

  step(offset, keepsScroll) {
    const { targets, state } = this;
    this.targetIndex = (this.targetIndex + offset + targets.length) % targets.length || 0;
    const emptyText = state.lineId || state.search ? "none" : "";
    this.position.textContent = targets.length ? `${this.targetIndex + 1}/${targets.length}` : emptyText;
    if (targets.length && !keepsScroll) this.scrollToRow(targets[this.targetIndex].start);
    this.draw();
  }

  scrollToRow(index) {
    this.scroller.scrollTop = index * ROW_HEIGHT - this.scroller.clientHeight / 3;
    this.handleScroll();
  }

  /** The `partner` is the view of the other strategy, whose rows are aligned with these. */
  handleScroll() {
    if (this.partner && this.partner.scroller.scrollTop !== this.scroller.scrollTop) {
      this.partner.scroller.scrollTop = this.scroller.scrollTop;
    }
    this.draw();
  }

  handleClick({ target }) {
    const row = target.closest(".row");
    if (row && getSelection().isCollapsed) selectLine(this.lineIds[row.dataset.index], this);
  }

  handleKey(event) {
    if (event.key !== "a" || !(event.ctrlKey || event.metaKey) || !this.lines.length) return;
    event.preventDefault();
    const [first, last] = [0, this.lines.length - 1].map((index) => this.ensureRow(index).lastChild);
    getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);
  }

  /** The selected text, with that of the rows that are not in the document, or null if it is not all in this listing. */
  getSelectedText() {
    if (getSelection().isCollapsed) return null;
    const locate = (node, offset) => {
      const row = [...this.rowElements.values()].find((it) => it.contains(node));
      if (!row) return null;
      const prefix = new Range();
      prefix.setStart(row.lastChild, 0);
      prefix.setEnd(node, offset);
      return { index: Number(row.dataset.index), column: prefix.toString().length };
    };
    const range = getSelection().getRangeAt(0);
    const [start, end] = [locate(range.startContainer, range.startOffset), locate(range.endContainer, range.endOffset)];
    if (!start || !end) return null;
    const lines = this.lines.slice(start.index, end.index + 1);
    lines.push(lines.pop().slice(0, end.column));
    lines[0] = lines[0].slice(start.column);
    return lines.filter((_, offset) => this.kinds?.[start.index + offset] !== "filler").join("\n");
  }

  draw() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - OVERSCAN_ROWS);
    const rowCount = Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 2 * OVERSCAN_ROWS;
    const end = Math.min(this.lines.length, first + rowCount);
    const { anchorNode, focusNode } = getSelection();
    for (const [index, row] of this.rowElements) {
      // Removing an end of the selection would lose the selection.
      if ((index >= first && index < end) || row.contains(anchorNode) || row.contains(focusNode)) continue;
      row.remove();
      this.rowElements.delete(index);
    }
    for (let index = first; index < end; index++) this.ensureRow(index);
  }

  /** The element of a row, which is added in order if it is not in the document. */
  ensureRow(index) {
    if (!this.rowElements.has(index)) {
      const next = [...this.canvas.children].find((row) => Number(row.dataset.index) > index);
      this.rowElements.set(index, this.canvas.insertBefore(this.createRow(index), next ?? null));
    }
    return this.rowElements.get(index);
  }

  getRowClass(index) {
    const lineId = this.lineIds[index];
    const isSelected = lineId && lineId === this.state.lineId;
    const isMatch = this.pattern?.test(this.lines[index]);
    return ["row", this.kinds?.[index], lineId && "traced", isSelected && "lit", isMatch && "match"]
      .filter(Boolean)
      .join(" ");
  }

  createRow(index) {
    const { language, createMargin } = this.options;
    const [line, number] = [this.lines[index], this.numbers ? this.numbers[index] : index + 1];
    return html(
      "div",
      { class: this.getRowClass(index), "data-index": index, style: `top: ${index * ROW_HEIGHT}px` },
      html("span", { class: "gutter" }, createMargin?.(this.lineIds[index]), html("span", {}, String(number ?? ""))),
      html("span", { class: "text" }, this.kinds?.[index] === "heading" ? line : highlight(line, language)),
    );
  }
}
