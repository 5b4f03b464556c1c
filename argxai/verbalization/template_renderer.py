"""Render templates in one language."""

from collections.abc import Mapping

import jinja2

from argxai.schema.errors import TemplateError
from argxai.verbalization.environment import TemplateEnvironment, locate_template_error
from argxai.verbalization.lexicon import Lexicon
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.template_repository import TemplateRepository


class TemplateRenderer:
    """Compiles, caches and renders the templates of one language."""

    def __init__(self, repository: TemplateRepository, lexicon: Lexicon, lang: str) -> None:
        """Create the sandboxed Jinja environment.

        Args:
            repository: Supplies the template files.
            lexicon: The pack's phrases in that language.
            lang: Language code, such as `en`.
        """
        self.repository = repository
        self.lexicon = lexicon
        self.lang = lang
        self.environment = TemplateEnvironment(lexicon.filters, jinja2.FunctionLoader(self._load_included_source))
        self._template_cache: dict[tuple[str, str], jinja2.Template | None] = {}

    def has_template(self, name: str, audience: str) -> bool:
        """Return whether the template exists in this language.

        Args:
            name: The template's name without `.j2`.
            audience: `expert`, `trainee` or `patient`.
        """
        return self._get_template(name, audience) is not None

    def render_template(self, name: str, audience: str, variables: Mapping[str, object]) -> str:
        """Return a template's output as a sentence, or an empty string.

        Args:
            name: The template's name without `.j2`.
            audience: `expert`, `trainee` or `patient`.
            variables: The template's variables.

        Raises:
            TemplateError: If the template is missing or fails to render.
        """
        if (template := self._get_template(name, audience)) is None:
            hint = f"Add {self.lang}/{name}.j2 to your templates."
            raise TemplateError(f"There is no template '{name}' in language '{self.lang}'.", cure=hint)
        try:
            return to_sentence(template.render(variables))
        except TemplateError:
            raise
        except Exception as error:  # a template can raise anything
            file, line, message = locate_template_error(error)
            raise TemplateError(message, file=file or template.filename, line=line) from error

    def _load_included_source(self, name: str) -> tuple[str, str, None] | None:
        """Return the Jinja loader tuple for an include or import, named relative to the language directory."""
        paths = (directory / self.lang / name for directory in self.repository.directories)
        return next(
            ((self.repository.get_source(path), str(path), None) for path in paths if path in self.repository.files),
            None,
        )

    def _get_template(self, name: str, audience: str) -> jinja2.Template | None:
        if (name, audience) not in self._template_cache:
            path = self.repository.find_template(name, self.lang, audience)
            try:
                template = (
                    self.environment.compile_template(self.repository.get_source(path), str(path)) if path else None
                )
            except jinja2.TemplateSyntaxError as error:
                _, line, message = locate_template_error(error)
                raise TemplateError(message, file=str(path), line=line) from None
            self._template_cache[name, audience] = template
        return self._template_cache[name, audience]
