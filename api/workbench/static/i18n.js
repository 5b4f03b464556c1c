// User interface messages and number formats. The messages come from `workbench` in templates/LANG/messages.yaml.

let messagesByLanguage;
let messages;
let locale;

async function fetchMessages(signal) {
  const response = await fetch("workbench/messages", { signal });
  if (!response.ok) throw new Error(`GET workbench/messages failed with status ${response.status}.`);
  return response.json();
}

/** Make `lang` the page's language. The first call fetches the messages of all languages. */
export async function loadLanguage(lang, signal) {
  messagesByLanguage ??= await fetchMessages(signal);
  messages = messagesByLanguage[lang];
  locale = toLocale(lang) ?? "en";
  document.documentElement.lang = lang;
}

// A template directory may have any name, so `lang` need not be a valid language tag.
function toLocale(lang) {
  try {
    return Intl.getCanonicalLocales(lang)[0];
  } catch {
    return undefined;
  }
}

/** Return the message for `key`, with each {placeholder} that `values` names replaced. */
export function getMessage(key, values = {}) {
  return messages[key].replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

/** Return whether the catalogue has a message for `key`. */
export const hasMessage = (key) => key in messages;

/** Return the name of the language `lang` in that language. */
export function getLanguageName(lang) {
  // A catalogue without its own `language_name` inherits that of English.
  const { language_name: name } = messagesByLanguage[lang];
  if (lang === "en" || name !== messagesByLanguage.en.language_name) return name;
  return toLocale(lang) ? new Intl.DisplayNames([lang], { type: "language" }).of(lang) : lang;
}

/** Format `number` for the page's language. `options` are those of Intl.NumberFormat. */
export const formatNumber = (number, options) => number.toLocaleString(locale, options);

/** Format `number` with two decimal places. */
export const formatDecimal = (number) => formatNumber(number, { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** Format `probability` as a percentage. As in an explanation's text, it is never 0% or 100%. */
export function formatPercent(probability) {
  const percentage = Math.round(probability * 100);
  return getMessage("percent", { n: percentage < 1 ? "<1" : percentage > 99 ? ">99" : percentage });
}

/** Convert the first letter of `text` to upper case, unless the second is upper case, as in "pH". */
export const capitalizeText = (text) => (/^.[A-Z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));
