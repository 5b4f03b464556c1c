"""Look up styles, templates, locales and phrases in an ordered list of directories. The first match is used."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from argxai.io.documents import read_bytes, read_layered_document
from argxai.io.hashing import compute_content_hash
from argxai.io.resources import get_resource_directory, iter_visible_files
from argxai.schema.errors import OptionError, TemplateError, suggest_name
from argxai.schema.messages import Messages
from argxai.verbalization.locales import Locale
from argxai.verbalization.styles import StyleSpec, StyleStep

# Templates for alerts and doubts. A custom directory may add a language or code, but not override them.
PROTECTED_PREFIXES = ("safety/", "doubts/")


def read_template_files(directory: Path) -> dict[Path, bytes]:
    """Return the contents of all non-hidden `.j2` and `.yaml` files, by path.

    Args:
        directory: The directory to search recursively.

    Raises:
        TemplateError: If a file cannot be read.
    """
    return {
        path: read_bytes(path, TemplateError)
        for path in iter_visible_files(directory)
        if path.suffix in (".j2", ".yaml")
    }


class TemplateRepository:
    """A snapshot of the style, template and locale files that are available to one pack."""

    def __init__(self, directories: Sequence[Path], families: Sequence[str]) -> None:
        """Set up the search path. Files are read on first use.

        Args:
            directories: Directories by descending priority. The built-in one is appended, and missing ones are skipped.
            families: Template families to search before the general templates.
        """
        self.directories = [
            *(directory for directory in directories if directory.is_dir()),
            get_resource_directory("templates"),
        ]
        self._family_prefixes = [*(f"{family}/" for family in families), ""]
        self._steps: dict[str, list[StyleStep]] = {}
        self._styles: dict[str, StyleSpec] = {}
        self._messages: dict[str, Messages] = {}
        self._variant_flags: dict[tuple[str, str, str, str], bool] = {}

    @cached_property
    def _files_per_directory(self) -> list[dict[Path, bytes]]:
        """Return each directory's files, read together so that a later edit cannot make text and hash disagree."""
        return [read_template_files(directory) for directory in self.directories]

    @cached_property
    def files(self) -> dict[Path, bytes]:
        """Return the contents of all files by path."""
        return {path: content for files in self._files_per_directory for path, content in files.items()}

    def list_templates(self, directory: Path) -> list[Path]:
        """Return the sorted paths of the templates under `directory`.

        Args:
            directory: One of `directories`, or a subdirectory of one.
        """
        return sorted(path for path in self.files if path.suffix == ".j2" and path.is_relative_to(directory))

    def get_source(self, path: Path) -> str:
        """Return the decoded text of a file.

        Args:
            path: A key of `files`.

        Raises:
            TemplateError: If the file is not UTF-8.
        """
        try:
            return self.files[path].decode("utf-8-sig")
        except UnicodeDecodeError:
            raise TemplateError(
                "The file is not UTF-8 text.", file=str(path), line=1, cure="Save the file as UTF-8."
            ) from None

    @cached_property
    def version(self) -> str:
        """Return the content hash of all files."""
        return compute_content_hash(
            (path.as_posix().removeprefix(f"{directory.as_posix()}/"), sha256(content).digest())
            for directory, files in zip(self.directories, self._files_per_directory, strict=True)
            for path, content in files.items()
        )

    @cached_property
    def available_languages(self) -> list[str]:
        """Return the sorted codes of the languages that have a `words.yaml` in any directory."""
        locale_paths = [path for path in self.files if path.name == "words.yaml"]
        return sorted({path.parent.name for path in locale_paths if path.parent.parent in self.directories})

    @cached_property
    def builtin_languages(self) -> set[str]:
        """Return the codes of the languages in the built-in directory."""
        return {lang for lang in self.available_languages if self.directories[-1] / lang / "words.yaml" in self.files}

    @cached_property
    def languages(self) -> list[str]:
        """Return the languages that this pack supports. A custom one needs templates for the pack's families."""
        families = [
            family for family in self._family_prefixes if family and (self.directories[-1] / "en" / family).is_dir()
        ]
        return [
            lang
            for lang in self.available_languages
            if lang in self.builtin_languages
            or all(
                any(self.list_templates(directory / lang / family) for directory in self.directories)
                for family in families
            )
        ]

    @cached_property
    def style_files(self) -> Mapping[str, Path]:
        """Return the highest-priority file of each style, by style name."""
        style_directories = [
            directory / "styles" / family for directory in self.directories for family in self._family_prefixes
        ]
        documents = [(path.parent, path) for path in self.files if path.suffix == ".yaml"]
        return {
            path.stem: path
            for style_directory in reversed(style_directories)
            for parent, path in documents
            if parent == style_directory
        }

    def load_style(self, name: str) -> StyleSpec:
        """Return the validated style, cached after the first call.

        Args:
            name: The style's file name without its suffix.

        Raises:
            OptionError: If there is no such style.
            TemplateError: If its file is invalid.
        """
        if name not in self._styles:
            if name not in self.style_files:
                raise OptionError(
                    f"There is no style '{name}'.", field="style", cure=suggest_name(name, self.list_public_styles())
                )
            self._styles[name] = read_layered_document([self.style_files[name]], self.files, StyleSpec, TemplateError)
        return self._styles[name]

    def resolve_steps(self, name: str, include_chain: tuple[str, ...] = ()) -> list[StyleStep]:
        """Return a style's steps with included styles expanded. Of duplicate steps, the last is kept.

        Args:
            name: The style's name.
            include_chain: The styles being expanded, for cycle detection.

        Raises:
            TemplateError: If the style includes itself.
        """
        if name in include_chain:
            raise TemplateError(
                f"Style '{name}' uses itself, which is a circular reference.",
                file=str(self.style_files[include_chain[-1]]),
            )
        if name not in self._steps:
            entries = self.load_style(name).steps
            steps = [
                step
                for entry in entries
                for step in (
                    [entry] if isinstance(entry, StyleStep) else self.resolve_steps(entry.use, (*include_chain, name))
                )
            ]
            self._steps[name] = [step for index, step in enumerate(steps) if step not in steps[index + 1 :]]
        return self._steps[name]

    def list_public_styles(self) -> list[str]:
        """Return the sorted names of the styles whose `listed` flag is set."""
        return sorted(name for name in self.style_files if self.load_style(name).listed)

    def load_locale(self, lang: str) -> Locale:
        """Return the locale for `lang`. Missing keys fall back to English, so a translation may be partial.

        Args:
            lang: Language code, such as `en`.

        Raises:
            OptionError: If `lang` is unknown or lacks this pack's templates.
        """
        if lang not in self.available_languages:
            raise OptionError(f"There is no language '{lang}'.", field="lang", cure=suggest_name(lang, self.languages))
        if lang not in self.languages:
            hint = f"Create the templates with: argxai templates new DIRECTORY --lang {lang} --pack PACK"
            raise OptionError(f"lang '{lang}' has no templates for this pack's family.", field="lang", cure=hint)
        layers: list[Path | Mapping[str, Any]] = [
            directory / code / f"{family}words.yaml"
            for code in dict.fromkeys((lang, "en"))
            for directory in self.directories
            for family in self._family_prefixes
        ]
        return read_layered_document(layers, self.files, Locale, TemplateError)

    @cached_property
    def catalogue_languages(self) -> list[str]:
        """Return the sorted codes of the languages that have a `messages.yaml` in any directory."""
        catalogue_paths = [path for path in self.files if path.name == "messages.yaml"]
        return sorted({path.parent.name for path in catalogue_paths if path.parent.parent in self.directories})

    def load_messages(self, lang: str) -> Messages:
        """Return the messages of `lang`, cached after the first call. Missing keys fall back to English.

        Args:
            lang: Language code, such as `en`. A language without a catalogue gets the English messages.

        Raises:
            TemplateError: If a `messages.yaml` is invalid.
        """
        from argxai.io.messages import merge_catalogues  # a text explanation needs no messages

        lang = lang if lang in self.catalogue_languages or lang in self.available_languages else "en"
        if lang not in self._messages:
            self._messages[lang] = merge_catalogues(lang, self.directories, self.files)
        return self._messages[lang]

    def has_variant(self, name: str, variant: str, lang: str, audience: str) -> bool:
        """Return whether the template `<variant>/<name>` exists, and no higher-priority directory overrides `name`.

        Args:
            name: The template's path below the language directory, without `.j2`.
            variant: The subdirectory of the variant.
            lang: Language code, such as `en`.
            audience: `expert`, `trainee` or `patient`.
        """
        key = (name, variant, lang, audience)
        if key not in self._variant_flags:
            variant_priority, general_priority = (
                next(
                    (
                        index
                        for index, directory in enumerate(self.directories)
                        if path and path.is_relative_to(directory)
                    ),
                    len(self.directories),
                )
                for path in (
                    self.find_template(f"{variant}/{name}", lang, audience),
                    self.find_template(name, lang, audience),
                )
            )
            self._variant_flags[key] = variant_priority <= min(general_priority, len(self.directories) - 1)
        return self._variant_flags[key]

    def find_template(self, name: str, lang: str, audience: str) -> Path | None:
        """Return the path of the highest-priority template, or None if there is none.

        Args:
            name: The template's path below the language directory, without `.j2`.
            lang: Language code, such as `en`.
            audience: `expert`, `trainee` or `patient`.
        """
        directories = self.directories[::-1] if name.startswith(PROTECTED_PREFIXES) else self.directories
        candidates = (
            directory / lang / f"{family}{audience_prefix}{name}.j2"
            for directory in directories
            for family in self._family_prefixes
            for audience_prefix in (f"{audience}/", "")
        )
        return next((path for path in candidates if path in self.files), None)


@cache
def load_builtin_locale(lang: str) -> Locale:
    """Return the locale of a built-in language, for text that belongs to no pack yet.

    Args:
        lang: Language code, such as `en`. A language without a built-in `words.yaml` gets the English locale.
    """
    paths = [get_resource_directory("templates") / code / "words.yaml" for code in dict.fromkeys((lang, "en"))]
    file_contents = {path: read_bytes(path, TemplateError) for path in paths if path.is_file()}
    return read_layered_document(paths, file_contents, Locale, TemplateError)
