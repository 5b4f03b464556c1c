// The input form of a pack without recordings, and the controls that it shares with the recordings form.

import { createButton, createElement, createOptions, createPanel, createSelect, setChildrenPreservingFocus } from "./dom.js";
import { capitalizeText, getMessage } from "./i18n.js";

const MAX_RADIO_STATES = 2; // a finding with more states gets a <select>

/** Return the label for one state of `finding`. */
function getStateLabel(finding, stateId) {
  const isBinary = finding.states.length === 2 && ["present", "absent"].includes(stateId);
  return isBinary ? getMessage(stateId) : capitalizeText(finding.labels[stateId]);
}

function createFindingControl(finding, label, value, onChange) {
  const properties = { "data-key": finding.id, "aria-label": label };
  if (finding.numeric) {
    // An input of type "number" would silently turn an invalid value into an unknown one.
    const input = createElement("input", { ...properties, inputMode: "decimal", size: 7, value, placeholder: getMessage("unknown") });
    input.onchange = () => onChange(input.value.trim());
    return createElement("span.number-field", {}, input, finding.unit);
  }
  const options = [...finding.states.map((stateId) => [stateId, getStateLabel(finding, stateId)]), ["", getMessage("unknown")]];
  if (finding.states.length > MAX_RADIO_STATES) {
    const select = createElement("select", properties, createOptions(options, value));
    select.onchange = () => onChange(select.value);
    return select;
  }
  const radioButtons = options.map(([stateId, text]) => {
    const radio = createElement("input", { type: "radio", name: finding.id, value: stateId, checked: stateId === value, "data-key": finding.id });
    radio.onchange = () => onChange(stateId);
    return createElement("label", {}, radio, createElement("span", {}, text));
  });
  return createElement("span.segmented-control", { role: "radiogroup", "aria-label": label }, radioButtons);
}

function storeFinding(state, findingId, value) {
  if (value === "") delete state.findings[findingId];
  else state.findings[findingId] = value;
}

/** Create the labelled control for `finding`. A change is stored in `state.findings`, and then `onChange` is called. */
export function createFindingRow(finding, state, onChange) {
  const label = capitalizeText(finding.name);
  const control = createFindingControl(finding, label, String(state.findings[finding.id] ?? ""), (value) => {
    storeFinding(state, finding.id, value);
    onChange();
  });
  // The summary is not in the tab order, since the definition is also the control's accessible description.
  const title = finding.definition
    ? createElement("details", {}, createElement("summary", { tabIndex: -1 }, label), createElement("small", {}, finding.definition))
    : createElement("span", {}, label);
  control.setAttribute("aria-description", finding.definition ?? "");
  return createElement("div.finding", { "data-name": `${finding.name} ${finding.id}`.toLowerCase() }, title, control);
}

/** Create the example selector and the reset button. `onLoad` receives the example, or undefined on reset. */
export function createExamplePicker(pack, onLoad) {
  const options = [["", getMessage("choose")], ...pack.examples.map(({ id, title }) => [id, title])];
  const selectField = createSelect(getMessage("example"), options, "", (exampleId) => onLoad(pack.examples.find(({ id }) => id === exampleId)));
  const resetButton = createButton(getMessage("new_case"), () => {
    selectField.querySelector("select").value = "";
    onLoad();
  });
  return createElement("div.row", {}, pack.examples.length > 0 && selectField, resetButton);
}

/**
 * Create the form that edits `state.findings`.
 * @returns The `element`, with `enterFinding(id, value)`, which only focuses the control if `value` is undefined,
 * and `enterFindings(values)`, which stores several values by finding id.
 */
export function createFindingsForm(pack, state, onChange) {
  const fieldsetContainer = createElement("div");
  const searchLabel = getMessage("search_findings");
  const searchInput = createElement("input.search", { type: "search", placeholder: searchLabel, "aria-label": searchLabel, oninput: filterRows });

  function filterRows() {
    const query = searchInput.value.toLowerCase();
    for (const row of fieldsetContainer.querySelectorAll(".finding")) row.hidden = !row.dataset.name.includes(query);
  }

  function renderFieldsets() {
    const fieldsets = [...Map.groupBy(pack.findings, ({ group }) => group)].map(([group, findings]) => {
      const rows = findings.map((finding) => createFindingRow(finding, state, onChange));
      return createElement("fieldset", {}, group && createElement("legend", {}, pack.groups[group]), rows);
    });
    setChildrenPreservingFocus(fieldsetContainer, fieldsets);
    filterRows();
  }

  function loadExample(example) {
    state.findings = { ...example?.findings };
    renderFieldsets();
    onChange({ isNewCase: true });
  }

  function enterFinding(findingId, value) {
    searchInput.value = "";
    if (value !== undefined) storeFinding(state, findingId, value);
    renderFieldsets();
    if (value === undefined) fieldsetContainer.querySelector(`[data-key="${CSS.escape(findingId)}"]`).focus();
    else onChange();
  }

  function enterFindings(values) {
    for (const [findingId, value] of Object.entries(values)) storeFinding(state, findingId, value);
    renderFieldsets();
    onChange();
  }

  renderFieldsets();
  return { element: createPanel(getMessage("findings"), createExamplePicker(pack, loadExample), searchInput, fieldsetContainer), enterFinding, enterFindings };
}
