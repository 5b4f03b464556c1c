// The embeddings page: the user selects a view and two groups of rows, and the service compares the groups.

import { fetchJson } from "./api.js";
import {
  createButton,
  createElement,
  createErrorMessage,
  createPanel,
  createRestartableTask,
  createSelect,
  downloadFile,
  setChildren,
  setChildrenPreservingFocus,
} from "./dom.js";
import { createLegendIcon, PROBABILITY_GRADIENT } from "./embeddings-markers.js";
import { createScatterPlot } from "./embeddings-plot.js";
import { createComparisonPanels, createRowPanel } from "./embeddings-results.js";
import { createMetricsPanel, createThumbnail, createViewGrid, formatViewName } from "./embeddings-views.js";
import { capitalizeText, formatNumber, getMessage } from "./i18n.js";

const OTHER_GROUP_ID = { a: "b", b: "a" };
const UNSAFE_CATEGORY = "no_safe_prediction";
const TREE_DEPTHS = [1, 2, 3, 4, 5, 6];
const ZOOM_FACTOR = 1.5;

let cachedHasEmbeddings;

/** Return whether the service has at least one embedding set. */
export const hasEmbeddings = async () => (cachedHasEmbeddings ??= (await fetchJson("embeddings")).length > 0);

function createInitialState({ name, views, positive, tables }) {
  return { name, viewId: views.at(-1).id, positive, table: tables[0], depth: 3, tool: "a", hiddenOutcomes: new Set(), groups: { a: null, b: null } };
}

/** Create the embeddings page. Its state is stored in `packState.embeddings`. */
export function createEmbeddingsPage({ pack, settings, packState }) {
  const page = createElement("div.embeddings", {}, createElement("p.empty", {}, getMessage("loading")));
  const loadEmbeddingSet = createRestartableTask(async (signal, requestedName) => {
    const embeddingSets = await fetchJson(`embeddings?lang=${settings.lang}`, undefined, signal);
    const embeddingSet =
      embeddingSets.find(({ name }) => name === requestedName) ?? embeddingSets.find((candidate) => candidate.pack?.id === pack.id) ?? embeddingSets[0];
    const rowData = await fetchJson(`embeddings/${encodeURIComponent(embeddingSet.name)}/rows`, undefined, signal);
    if (packState.embeddings?.name !== embeddingSet.name) packState.embeddings = createInitialState(embeddingSet);
    const setOptions = embeddingSets.map(({ name }) => [name, name]);
    const setSelect = setOptions.length > 1 && createSelect(getMessage("embeddings"), setOptions, embeddingSet.name, showEmbeddingSet);
    setChildren(page, createExplorer(embeddingSet, rowData, packState.embeddings, settings, setSelect));
  });
  const showEmbeddingSet = (name) => loadEmbeddingSet(name).catch((error) => setChildren(page, createErrorMessage(error)));
  showEmbeddingSet(packState.embeddings?.name);
  return page;
}

// A group in `state.groups` is null, { category }, { rows, enteredIds } or, from a lasso, { rows, polygon, viewId }.
function createExplorer(embeddingSet, { ids: rowIds, [UNSAFE_CATEGORY]: unsafeFlags }, state, settings, setSelect) {
  const basePath = `embeddings/${encodeURIComponent(embeddingSet.name)}`;
  const sidebar = createElement("div");
  const toolbar = createElement("div");
  const filterContainer = createElement("div");
  const groupsContainer = createElement("div");
  const diagramContainer = createElement("div.diagrams");
  const comparisonContainer = createElement("div", { "aria-live": "polite" });
  const rowReportContainer = createElement("div", { "aria-live": "polite" });
  const allRows = [...rowIds.keys()];
  const pointsByViewId = new Map();
  const thumbnailsByViewId = new Map();
  const getView = () => embeddingSet.views.find(({ id }) => id === state.viewId);
  const getPoints = () => pointsByViewId.get(state.viewId);
  const plot = createScatterPlot({
    onOpenRow: (row) => selectRow(rowIds[row]),
    onSelectRows: (rows, polygon, groupId) => setGroup(groupId, { rows, polygon, viewId: state.viewId }),
  });
  let rowsByCategory; // the non-empty categories of the current view

  function groupRowsByCategory() {
    const { outcome, outcomes } = getPoints();
    const outcomeEntries = outcomes.map((name, index) => [name, outcome ? allRows.filter((row) => outcome[row] === index) : []]);
    const unsafeRows = unsafeFlags ? allRows.filter((row) => unsafeFlags[row]) : [];
    return new Map([...outcomeEntries, [UNSAFE_CATEGORY, unsafeRows]].filter(([, rows]) => rows.length));
  }

  function listVisibleRows() {
    const { outcome, outcomes } = getPoints();
    return allRows.filter((row) => !state.hiddenOutcomes.has(outcomes[outcome?.[row]]) && (!state.showsOnlyUnsafe || unsafeFlags[row]));
  }

  // A lasso's rows are the same in every view. Those of a category, and of "rest", depend on the view's predictions.
  function listGroupRows(groupId) {
    const group = state.groups[groupId];
    if (group?.category !== "rest") return group && (group.rows ?? rowsByCategory.get(group.category) ?? []);
    const otherGroupId = OTHER_GROUP_ID[groupId];
    const excludedRows = new Set(state.groups[otherGroupId]?.category === "rest" ? [] : listGroupRows(otherGroupId));
    return allRows.filter((row) => !excludedRows.has(row));
  }

  function buildComparisonRequest(...include) {
    const [a, b] = ["a", "b"].map((groupId) => {
      const { category, enteredIds } = state.groups[groupId];
      return category === "rest" ? { categories: [category] } : { ids: enteredIds ?? listGroupRows(groupId).map((row) => rowIds[row]) };
    });
    return { a, b, table: state.table, depth: state.depth, lang: settings.lang, include };
  }

  const updateComparison = createRestartableTask(async (signal) => {
    const containers = [comparisonContainer, diagramContainer];
    const hasBothGroups = Boolean(state.groups.a && state.groups.b);
    for (const container of containers) container.classList.toggle("stale", hasBothGroups);
    if (!hasBothGroups) return containers.forEach((container) => setChildren(container));
    try {
      const comparison = await fetchJson(`${basePath}/compare`, buildComparisonRequest("tree", "svg"), signal);
      const { textPanel, diagramPanels } = createComparisonPanels(comparison, downloadRules);
      setChildren(comparisonContainer, textPanel);
      setChildren(diagramContainer, diagramPanels);
    } catch (error) {
      signal.throwIfAborted();
      setChildren(comparisonContainer, createErrorMessage(error));
      setChildren(diagramContainer);
    }
    for (const container of containers) container.classList.remove("stale");
  });

  const downloadRules = () =>
    fetchJson(`${basePath}/compare`, buildComparisonRequest("rules")).then(
      ({ renderings }) => downloadFile("tree-rules.yaml", renderings.rules, "application/yaml"),
      (error) => comparisonContainer.append(createErrorMessage(error)),
    );

  const updateRowReport = createRestartableTask(async (signal) => {
    if (state.selectedRowId === undefined) return setChildren(rowReportContainer);
    const body = { id: state.selectedRowId, lang: settings.lang, audience: settings.audience };
    const content = await fetchJson(`${basePath}/row`, body, signal).then(
      (report) => createRowPanel(embeddingSet, report, () => selectRow(undefined)),
      createErrorMessage,
    );
    signal.throwIfAborted();
    setChildren(rowReportContainer, content).scrollIntoView({ block: "nearest" });
  });

  function selectRow(selectedRowId) {
    updateState({ selectedRowId });
    updateRowReport();
  }

  function setGroup(groupId, group) {
    state.groups[groupId] = group;
    if (!group) state.tool = groupId;
    else if (!state.groups[OTHER_GROUP_ID[groupId]]) state.tool = OTHER_GROUP_ID[groupId];
    updateComparison();
    updateState();
  }

  function createGroupEditor(groupId) {
    const title = `${getMessage("group")} ${groupId.toUpperCase()}`;
    const group = state.groups[groupId];
    const rows = listGroupRows(groupId);
    const customOption = group && !group.category && ["custom", getMessage(group.enteredIds ? "group_from_ids" : "group_from_lasso")];
    const categories = [...new Set([...rowsByCategory.keys(), group?.category ?? "rest", "rest"])];
    const options = [["", getMessage("choose")], customOption, ...categories.map((category) => [category, getMessage(category)])].filter(Boolean);
    const categorySelect = createSelect(title, options, customOption ? "custom" : (group?.category ?? ""), (category) => {
      if (category !== "custom") setGroup(groupId, category ? { category } : null);
    });
    const placeholder = getMessage("row_ids_placeholder");
    const value = group?.enteredIds?.join(", ") ?? "";
    const idsInput = createElement("input", { placeholder, value, "aria-label": `${title}: ${placeholder}`, "data-key": `ids ${groupId}` });
    idsInput.onchange = () => {
      const enteredIds = new Set(idsInput.value.split(/[,;]/).map((id) => id.trim()).filter(Boolean));
      const newGroup = enteredIds.size ? { enteredIds: [...enteredIds], rows: allRows.filter((row) => enteredIds.has(rowIds[row])) } : null;
      // Deferred, since the input cannot be replaced during its blur event.
      setTimeout(setGroup, 0, groupId, newGroup);
    };
    const rowCount = createElement("output", {}, rows && `${formatNumber(rows.length)} ${getMessage("rows")}`);
    return createElement(`div.group.${groupId}`, {}, createLegendIcon(groupId), categorySelect, rowCount, idsInput);
  }

  function renderToolbar() {
    const lassoLabel = getMessage("lasso");
    const toolButtons = Object.entries({ a: `${lassoLabel} A`, b: `${lassoLabel} B`, move: getMessage("move") }).map(([tool, text]) =>
      createButton(text, () => updateState({ tool }), { "aria-pressed": state.tool === tool, "data-key": `tool ${tool}` }),
    );
    const createZoomButton = (text, label, onClick) => createButton(text, onClick, { "aria-label": label, "data-key": label });
    const zoomButtons = [
      createZoomButton("+", getMessage("zoom_in"), () => plot.zoomCamera(ZOOM_FACTOR)),
      createZoomButton("−", getMessage("zoom_out"), () => plot.zoomCamera(1 / ZOOM_FACTOR)),
      createZoomButton(getMessage("reset_zoom"), getMessage("reset_zoom"), plot.resetCamera),
    ];
    const buttonGroups = [toolButtons, zoomButtons].map((buttons) => createElement("div.button-group", {}, buttons));
    const heading = createElement("h2", {}, formatViewName(getView()));
    setChildrenPreservingFocus(toolbar, createElement("div.row.space-between", {}, heading, createElement("div.row", {}, buttonGroups)));
  }

  function createFilterButton([category, rows]) {
    const isOutcome = category !== UNSAFE_CATEGORY;
    const toggleFilter = () =>
      updateState(isOutcome ? { hiddenOutcomes: state.hiddenOutcomes.symmetricDifference(new Set([category])) } : { showsOnlyUnsafe: !state.showsOnlyUnsafe });
    const label = isOutcome ? [createLegendIcon(category), getMessage(category)] : getMessage("only_unsafe");
    const isPressed = isOutcome ? !state.hiddenOutcomes.has(category) : Boolean(state.showsOnlyUnsafe);
    const properties = { "aria-pressed": isPressed, "data-key": category, className: isOutcome ? "outcome" : "" };
    return createButton([label, createElement("small", {}, formatNumber(rows.length))], toggleFilter, properties);
  }

  function renderFilters() {
    const colorScale = createElement("span.color-scale");
    colorScale.style.background = PROBABILITY_GRADIENT;
    const legend = createElement("span.select-field", {}, createElement("span", {}, getMessage("probability")), "0", colorScale, "1");
    const hypothesisOptions = Object.entries(embeddingSet.hypotheses).map(([id, name]) => [id, capitalizeText(name)]);
    setChildrenPreservingFocus(
      filterContainer,
      createElement("div.row.filters", { role: "group", "aria-label": getMessage("filters") }, [...rowsByCategory].map(createFilterButton)),
      state.positive && createElement("div.row", {}, createSelect(getMessage("positive"), hypothesisOptions, state.positive, setPositiveClass), legend),
    );
  }

  function setTreeOptions(changes) {
    updateState(changes);
    updateComparison();
  }

  function renderGroupsPanel() {
    const rowIdInput = createElement("input", { placeholder: getMessage("row_id"), "aria-label": getMessage("row_id"), required: true, "data-key": "row" });
    const rowForm = createElement("form.row", {}, rowIdInput, createElement("button", { "data-key": "explain" }, getMessage("explain_row")));
    rowForm.onsubmit = (event) => {
      event.preventDefault();
      selectRow(rowIdInput.value.trim());
    };
    const tableOptions = embeddingSet.tables.map((table) => [table, table]);
    const treeOptions = createElement(
      "div.row",
      {},
      tableOptions.length > 1 && createSelect(getMessage("features"), tableOptions, state.table, (table) => setTreeOptions({ table })),
      createSelect(getMessage("depth"), TREE_DEPTHS.map((depth) => [depth, depth]), state.depth, (depth) => setTreeOptions({ depth: Number(depth) })),
    );
    setChildrenPreservingFocus(groupsContainer, createPanel(getMessage("groups"), createGroupEditor("a"), createGroupEditor("b"), treeOptions, rowForm));
  }

  function renderSidebar() {
    setChildrenPreservingFocus(
      sidebar,
      setSelect && createElement("div.row.toolbar", {}, setSelect),
      createViewGrid(embeddingSet, getView(), thumbnailsByViewId, selectView),
      createMetricsPanel(embeddingSet, getView()),
    );
  }

  function getPlotGroup(groupId) {
    const group = state.groups[groupId];
    return group && { rows: listGroupRows(groupId), polygon: group.viewId === state.viewId ? group.polygon : undefined };
  }

  function updateState(changes = {}) {
    Object.assign(state, changes);
    const selectedRow = rowIds.indexOf(state.selectedRowId);
    plot.setScene({
      points: getPoints(),
      visibleRows: listVisibleRows(),
      groups: { a: getPlotGroup("a"), b: getPlotGroup("b") },
      selectedRow: selectedRow < 0 ? undefined : selectedRow,
      tool: state.tool,
    });
    renderToolbar();
    renderFilters();
    renderGroupsPanel();
  }

  function selectView({ id }) {
    if (!pointsByViewId.has(id)) return;
    if (id !== state.viewId) plot.resetCamera();
    state.viewId = id;
    rowsByCategory = groupRowsByCategory();
    updateState();
    renderSidebar();
    updateComparison();
  }

  // Fetches the selected view first, and then the other views sequentially.
  const loadViews = createRestartableTask(async (signal, positive) => {
    const selectedView = getView();
    for (const { id } of new Set([selectedView, ...embeddingSet.views])) {
      const query = new URLSearchParams({ view: id, ...(positive && { positive }) });
      const points = await fetchJson(`${basePath}/points?${query}`, undefined, signal);
      if (id === selectedView.id) for (const cache of [pointsByViewId, thumbnailsByViewId]) cache.clear();
      pointsByViewId.set(id, points);
      thumbnailsByViewId.set(id, createThumbnail(points));
      state.positive = positive;
      if (id === selectedView.id) selectView(selectedView);
      else renderSidebar();
    }
  });

  function setPositiveClass(positive) {
    loadViews(positive).catch((error) => setChildren(comparisonContainer, createErrorMessage(error)));
  }

  setPositiveClass(state.positive);
  updateRowReport();
  const helpText = createElement("small", { id: "plot-help" }, getMessage("plot_help"), embeddingSet.trained_on_rows && ` ${getMessage("training_rows_notice")}`);
  return [
    sidebar,
    createElement("section.panel", { "aria-label": getMessage("plot") }, toolbar, plot.element, filterContainer, helpText),
    createElement("div", {}, groupsContainer, comparisonContainer, rowReportContainer),
    diagramContainer,
  ];
}
