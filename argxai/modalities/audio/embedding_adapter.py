"""Read a directory of labelled audio files for embedding extraction."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from argxai.io.documents import read_bytes
from argxai.modalities.audio.reader import AUDIO_SUFFIXES
from argxai.models.embedding_adapter import EmbeddingAdapter, EmbeddingDataSource, EmbeddingSample
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError, LimitError


class AudioEmbeddingAdapter(EmbeddingAdapter):
    """The base adapter for audio packs. A file is labelled by its parent directory if that names a hypothesis."""

    def get_case_name(self, path: Path) -> str:
        """Return the name of the case to which a file belongs.

        Args:
            path: An audio file.
        """
        return path.stem

    def iter_samples(self, source: EmbeddingDataSource) -> Iterator[EmbeddingSample]:
        """Yield one sample per readable case.

        Args:
            source: A directory, which is searched recursively for audio files.
        """
        paths_by_case: dict[Path, list[Path]] = {}
        for path in sorted(source.path.rglob("[!.]*")):
            if path.suffix.lower() in AUDIO_SUFFIXES:
                paths_by_case.setdefault(path.parent / (self.get_case_name(path) or path.stem), []).append(path)
        for case_path, paths in paths_by_case.items():
            case_id, label = (
                case_path.relative_to(source.path).as_posix(),
                self.hypothesis_index.get(case_path.parent.name),
            )
            try:
                case = self.pack.read_uploads([Upload(path.name, BytesIO(read_bytes(path))) for path in paths])
                yield EmbeddingSample(case_id, case, frozenset([label]) if label else None, case_id)
            except (CaseError, LimitError) as error:
                self.skip_reasons.append(str(error))
