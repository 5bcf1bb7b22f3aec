"use strict";
const CONTEXT_LENGTH = 90, PAGE_SIZE = 50;
const findElement = (selector) => document.querySelector(selector);
const dialog = findElement("dialog");

const data = (async () => {
  const bytes = Uint8Array.from(atob(findElement("#data").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
})();

// Strings are appended as text nodes, so corpus text is never parsed as HTML.
function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

// Offsets count code points, whereas JavaScript strings are indexed by UTF-16 unit.
function getCodePoints(entry) {
  return (entry.codePoints ??= Array.from(entry[1]));
}

function renderContext(text, kinds) {
  const marks = Object.entries(kinds).flatMap(([kind, spans]) => spans.map((s) => [...s, kind]));
  const boundaries = [...new Set([0, text.length, ...marks.flatMap(([a, b]) => [a, b])])];
  return boundaries.sort((a, b) => a - b).slice(1).map((end, index) => {
    const start = boundaries[index], sliceText = (a, b) => text.slice(a, b).join("");
    const classes = marks.filter(([a, b]) => a <= start && end <= b).map((mark) => mark[2]);
    let shown = sliceText(start, end);
    if (end - start > (classes.length ? 6 : 2) * CONTEXT_LENGTH) {
      const head = start || classes.length ? sliceText(start, start + CONTEXT_LENGTH) : "";
      const tail = end < text.length || classes.length ? sliceText(end - CONTEXT_LENGTH, end) : "";
      shown = `${head.replace(/\s\S*$/, "")} … ${tail.replace(/^\S*\s/, "")}`;
    }
    return classes.length ? createElement("mark", { className: classes.join(" ") }, shown) : shown;
  });
}

async function openExamples(button) {
  const { lists, examples, documents } = await data;
  let exampleId = 0;
  const selected = lists[button.dataset.list].map((delta) => examples[(exampleId += delta)]);
  const row = button.closest("tr"), header = button.closest("table").rows[0];
  const column = header.cells[button.parentNode.cellIndex].textContent;
  findElement("#heading").textContent = `${row.cells[0].textContent}, ${column}: ${button.textContent}`;
  const list = dialog.querySelector("ol"), more = findElement("#more");
  list.replaceChildren();
  more.onclick = () => {
    const shownCount = list.children.length;
    for (const [documentId, focus, related, wrong, note] of selected.slice(shownCount, shownCount + PAGE_SIZE)) {
      const source = [documents[documentId][0], note].filter(Boolean).join(" · ");
      const fragments = renderContext(getCodePoints(documents[documentId]), { related, wrong, focus });
      const context = createElement("div", { dir: "auto" }, fragments);
      list.append(createElement("li", {}, createElement("div", { className: "note" }, source), context));
    }
    more.hidden = list.children.length === selected.length;
    more.textContent = `More (${list.children.length} of ${selected.length} shown)`;
  };
  more.onclick();
  dialog.showModal();
  dialog.scrollTop = 0;
}

async function downloadFile(button) {
  const name = button.dataset.file, svg = button.closest(".plot")?.querySelector("svg");
  const text = svg ? new XMLSerializer().serializeToString(svg) : (await data).files[name];
  createElement("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
}

function renderBracketedCells(text, rows, brackets) {
  const events = brackets.flatMap(([[start, end], entity, error], index) => {
    const createBracket = (...content) => {
      const node = createElement("b", { className: error ? "fault" : "", title: error }, ...content);
      node.dataset.entity = entity;
      node.style.setProperty("--h", entity.replace(/\D/g, "") * 137.5);
      return node;
    };
    const opening = createBracket("["), closing = createBracket("]", createElement("sub", {}, entity));
    return [[start, 2, -end, index, opening], [end, start < end ? 0 : 3, -start, -index, closing]];
  });
  events.push(...rows.map((start) => [start, 1, 0, 0]), [text.length, 4, 0, 0, ""]);
  events.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3]);
  const cells = [];
  let previousOffset = 0;
  for (const [offset, , , , node] of events) {
    cells.at(-1)?.append(text.slice(previousOffset, offset).join(""), node ?? "");
    if (node === undefined) cells.push(createElement("td", { dir: "auto" }));
    previousOffset = offset;
  }
  return cells;
}

async function showSideBySide() {
  const { parallels, documents } = await data;
  const [documentId, rows, annotations] = parallels[findElement("select").selectedIndex];
  const columns = annotations.map(([, marks]) => renderBracketedCells(getCodePoints(documents[documentId]), rows, marks));
  const header = createElement("tr", {}, annotations.map(([name]) => createElement("th", {}, name)));
  const body = rows.map((_, index) => createElement("tr", {}, columns.map((cells) => cells[index])));
  findElement("#parallel table").replaceChildren(createElement("tbody", {}, header, body));
}

document.addEventListener("click", ({ target }) => {
  const entity = target.closest("[data-entity]")?.dataset.entity;
  if (target.dataset.list) openExamples(target);
  else if (target.dataset.file) downloadFile(target);
  else if (entity) {
    for (const b of document.querySelectorAll("[data-entity]")) {
      b.classList.toggle("lit", b.dataset.entity === entity);
    }
  }
});
dialog.addEventListener("click", (event) => {
  if (event.target === dialog && event.offsetX < 0) dialog.close();
});
if (findElement("select")) {
  findElement("select").onchange = showSideBySide;
  showSideBySide();
}
