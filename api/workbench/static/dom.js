// DOM helpers. Strings become text nodes, so text from a user or a pack is never parsed as markup.

const OBJECT_URL_LIFETIME_MS = 60_000;

/** Create an element from `selector` ("tag.class"). Hyphenated keys and `role` in `properties` are set as attributes. */
export function createElement(selector, properties = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = document.createElement(tagName);
  element.classList.add(...classNames);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  return setChildren(element, ...children);
}

/** Replace the children of `element` and return it. Arrays are flattened, and falsy values other than 0 are skipped. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Replace the children of `element`, and restore keyboard focus to the descendant with the same `data-key`. */
export function setChildrenPreservingFocus(element, ...children) {
  const focusedKey = element.contains(document.activeElement) && document.activeElement.dataset.key;
  setChildren(element, ...children);
  if (focusedKey) element.querySelector(`[data-key="${CSS.escape(focusedKey)}"]`)?.focus({ preventScroll: true });
}

/** Create a button that does not submit its form. */
export function createButton(content, onClick, properties = {}) {
  return createElement("button", { type: "button", onclick: onClick, ...properties }, content);
}

/** Create a section whose heading and accessible name are `title`. */
export function createPanel(title, ...children) {
  return createElement("section.panel", { "aria-label": title }, createElement("h2", {}, title), children);
}

/** Create an alert that shows `error.message`. */
export function createErrorMessage(error) {
  return createElement("p.error-message", { role: "alert" }, error.message);
}

/** Create a table row with one header cell and one data cell. */
export function createTableRow(header, content) {
  return createElement("tr", {}, createElement("th", { scope: "row" }, header), createElement("td", {}, content));
}

/** Create one `<option>` for each [value, text] pair in `options`. */
export function createOptions(options, selectedValue) {
  return options.map(([value, text]) => createElement("option", { value, selected: value === selectedValue }, text));
}

/** Create a labelled `<select>` from [value, text] pairs. `onChange` receives the new value. */
export function createSelect(label, options, selectedValue, onChange) {
  const select = createElement("select", { "aria-label": label, "data-key": label }, createOptions(options, selectedValue));
  select.onchange = () => onChange(select.value);
  return createElement("label.select-field", {}, createElement("span", {}, label), select);
}

/** Have the browser save `content` as a file. */
export function downloadFile(fileName, content, mediaType) {
  const href = URL.createObjectURL(new Blob([content], { type: mediaType }));
  createElement("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

/** Wrap an async `task` so that each call aborts the previous one. `task` receives an AbortSignal, then the call's arguments. */
export function createRestartableTask(task) {
  let controller;
  return async (...taskArguments) => {
    controller?.abort();
    controller = new AbortController();
    const { signal } = controller;
    try {
      await task(signal, ...taskArguments);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
}
