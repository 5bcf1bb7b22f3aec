// DOM helpers. Strings only ever become text nodes.

// Hyperscript: `selector` is a tag name with classes, as in `span.note`.
export function h(selector, properties, ...children) {
  const [tagName, ...classes] = selector.split(".");
  const element = document.createElement(tagName || "div");
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name === "data") Object.assign(element.dataset, value);
    else if (name === "hue") element.style.setProperty("--h", value);
    else element[name] = value;
  }
  element.classList.add(...classes);
  return setChildren(element, ...children);
}

export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export function setOptions(select, pairs) {
  return setChildren(
    select,
    pairs.map(([value, text = value]) => h("option", { value }, text)),
  );
}

// The second click of a double click is ignored unless `repeatable` is set. It would act on
// whatever the first click has put under the pointer.
export function createButton(label, action, { repeatable, ...properties } = {}) {
  const onclick = (event) => (repeatable || event.detail < 2) && action(event);
  return h("button", { onclick, ...properties }, label);
}

export function createTable(headings, rows) {
  const createRow = (tagName, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tagName, {}, cell)),
    );
  const body = h(
    "tbody",
    {},
    rows.map((cells) => createRow("td", cells)),
  );
  return h("table", {}, h("thead", {}, createRow("th", headings)), body);
}

export const formatCount = (count, singular, plural = `${singular}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// `timestamp` is in SQLite's format, in UTC.
export const formatTime = (timestamp) =>
  new Date(`${timestamp.replace(" ", "T")}Z`).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });

let toastTimer;
export function showToast(message) {
  const element = setChildren(document.getElementById("toast"), capitalize(message));
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 3000 + 50 * message.length);
}

// A `kind` of null hides the banner.
export function showBanner(kind, ...content) {
  const element = setChildren(document.getElementById("banner"), ...content);
  Object.assign(element, { hidden: !kind, className: kind ?? "" });
}

export function downloadBlob(blob, filename) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Return a function that reports whether its JSON argument differs from that of the last call.
export function createChangeDetector() {
  let previous;
  return (value) => previous !== (previous = JSON.stringify(value));
}

export const loadPreference = (name, fallback) =>
  JSON.parse(localStorage.getItem(`antecede.${name}`)) ?? fallback;
export const savePreference = (name, value) =>
  localStorage.setItem(`antecede.${name}`, JSON.stringify(value));
