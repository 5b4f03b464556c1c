import pytest

from argxai.studies.folders import iter_study_files
from support.surveys import build_study


@pytest.fixture(scope="package")
def small_study(tloc):
    """A built study with two cases in two styles, which gives two arms."""
    cases = [{"example": "appendix", "diagnosis": "syncope"}, {"example": "seizure", "diagnosis": "epilepsy"}]
    return build_study(tloc, cases=cases, factors={"style": ["attribution", "exclusion"]})


@pytest.fixture(scope="package")
def small_study_files(small_study):
    return dict(iter_study_files(small_study))
