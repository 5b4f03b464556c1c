// The entry point: header, routing and settings. Cases are kept in this tab's memory only, never in the URL.

import { fetchJson } from "./api.js";
import { createCardPage } from "./card-page.js";
import { createCasePage } from "./case-page.js";
import { createElement, createErrorMessage, createRestartableTask, createSelect, setChildren, setChildrenPreservingFocus } from "./dom.js";
import { createEditorPage } from "./editor-page.js";
import { createEmbeddingsPage, hasEmbeddings } from "./embeddings-page.js";
import { getLanguageName, getMessage, loadLanguage } from "./i18n.js";

const DEFAULT_PACK_ID = "tloc";
const AUDIENCES = ["expert", "trainee", "patient"];
const PAGES = {
  case: { createPage: createCasePage },
  templates: { createPage: createEditorPage, isAvailable: (pack) => !pack.modality.has_recordings },
  embeddings: { createPage: createEmbeddingsPage, isAvailable: hasEmbeddings },
  card: { createPage: createCardPage },
};

const [header, main] = document.querySelectorAll("header, main");
const settings = { lang: "en", audience: "expert", isBlindMode: false };
const statesByPackId = new Map(); // page state persists across navigation

const renderApp = createRestartableTask(async (signal) => {
  await loadLanguage(settings.lang, signal);
  const [requestedPackId, requestedPage] = location.hash.slice(1).split("/");
  const packs = await fetchJson(`packs?lang=${settings.lang}`, undefined, signal);
  const findPack = (packId) => packs.find((summary) => summary.id === packId);
  const { id } = findPack(requestedPackId) ?? findPack(DEFAULT_PACK_ID) ?? packs[0];
  const pack = await fetchJson(`packs/${id}?lang=${settings.lang}`, undefined, signal);
  const availability = await Promise.all(Object.values(PAGES).map((page) => page.isAvailable?.(pack) ?? true));
  signal.throwIfAborted();
  const pageNames = Object.keys(PAGES).filter((_, index) => availability[index]);
  const currentPage = pageNames.includes(requestedPage) ? requestedPage : pageNames[0];
  if (!statesByPackId.has(id)) statesByPackId.set(id, {});

  document.title = `${pack.title} · argxai`;
  renderHeader(packs, pack, pageNames, currentPage);
  setChildren(main, PAGES[currentPage].createPage({ pack, settings, packState: statesByPackId.get(id) }));
});

function renderHeader(packs, pack, pageNames, currentPage) {
  const packOptions = packs.map(({ id, title }) => [id, title]);
  const audienceOptions = AUDIENCES.map((audience) => [audience, getMessage(audience)]);
  const languageOptions = pack.languages.map((lang) => [lang, getLanguageName(lang)]);
  const pageLinks = pageNames.map((name) =>
    createElement("a", { href: `#${pack.id}/${name}`, "data-key": name, "aria-current": name === currentPage ? "page" : null }, getMessage(name)),
  );
  setChildrenPreservingFocus(
    header,
    createElement("h1", {}, createElement("img", { src: "workbench/icon.svg", alt: "" }), "argxai"),
    createSelect(getMessage("pack"), packOptions, pack.id, (packId) => (location.hash = `${packId}/${currentPage}`)),
    createElement("nav", {}, pageLinks, createElement("a", { href: "docs" }, getMessage("api_docs"))),
    createSelect(getMessage("audience"), audienceOptions, settings.audience, (audience) => updateApp({ audience })),
    createSelect(getMessage("language"), languageOptions, settings.lang, (lang) => updateApp({ lang })),
  );
}

function updateApp(changedSettings = {}) {
  Object.assign(settings, changedSettings);
  renderApp().catch((error) => setChildren(main, createErrorMessage(error)));
}

addEventListener("hashchange", () => updateApp());
updateApp();
