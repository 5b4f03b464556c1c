"""Load and check the packs that the service serves."""

from collections.abc import Iterable

from argxai.io.resources import get_resource_directory
from argxai.pack import Pack, load_pack
from argxai.packs.loading import shipped_packs
from argxai.protocols import resolve_lazy
from argxai.schema.errors import ArgxaiError, MissingExtra, OptionError, PackError, suggest_name

from .logs import logger
from .settings import ServiceSettings


def load_served_packs(settings: ServiceSettings) -> dict[str, Pack]:
    """Return the packs by id. A user's pack replaces the built-in pack with the same id.

    Args:
        settings: Supplies `only`, `packs`, `templates`, `references` and `show_rows`.

    Raises:
        PackError: If a pack is invalid, or two of the user's packs have the same id.
        OptionError: If `references` names a pack that is not served.
    """
    packs = _load_packs([*settings.only, *settings.packs], settings)
    if not settings.only:
        packs |= _load_packs((name for name in shipped_packs() if name not in packs), settings, skip_unavailable=True)
    for pack_id, reference_directory in settings.references.items():
        if pack_id not in packs:
            message = f"references names the pack '{pack_id}', which is not served."
            raise OptionError(message, field="references", cure=suggest_name(pack_id, packs))
        source = packs[pack_id].directory or pack_id
        packs[pack_id] = load_pack(source, templates=settings.templates, references=reference_directory)
    for pack in packs.values():  # an invalid link then fails the startup
        pack.link({name: packs[name] for name in pack.spec.links if name in packs})
    return packs


def _load_packs(names: Iterable[str], settings: ServiceSettings, *, skip_unavailable: bool = False) -> dict[str, Pack]:
    packs: dict[str, Pack] = {}
    for name in names:
        try:
            pack = load_pack(name, templates=settings.templates, **({"show_rows": True} if settings.show_rows else {}))
            _warm_up_pack(pack, settings)
        except ArgxaiError as error:
            if skip_unavailable and isinstance(error, MissingExtra):
                logger.warning("The pack '%s' is not served. %s", name, error)
                continue
            raise PackError(f"Cannot serve '{name}'. {error.message}", field=error.field, cure=error.cure) from None
        if (existing_pack := packs.setdefault(pack.spec.id, pack)).directory != pack.directory:
            message = f"{existing_pack.directory} and {pack.directory} both have the id '{pack.spec.id}'."
            raise PackError(message, field="id", cure="Change the id in one pack.yaml.")
    return packs


def _warm_up_pack(pack: Pack, settings: ServiceSettings) -> None:
    """Load the lazy phrases and templates, so that an error in them fails the startup and no request waits."""
    description = pack.describe()
    for lang in (*description.languages, pack.resolve_language(settings.cds_lang)):
        pack.verbalizer.get_renderer(lang)
        pack.load_messages(lang)
    if not pack.modality.has_recordings:
        pack.explain({"findings": description.examples[0].findings if description.examples else {}})
    elif pack.directory and not pack.directory.is_relative_to(get_resource_directory("knowledge")):
        import_lazy_components(pack)  # Skipped for built-in packs: only the process executor needs these modules.


def import_lazy_components(pack: Pack) -> None:
    """Import the reader of the pack's modality and the figures of its model family.

    Args:
        pack: A loaded pack.
    """
    for reference in (pack.modality.read_recordings, *pack.family.figures.values()):
        resolve_lazy(reference)
