"""Well-known leagues, under the codes that football-data.co.uk gives them."""

import re
import unicodedata

from scoregrid.matches.names import tidy_name

_COUNTRIES = {
    "E": "england english",
    "SC": "scotland scottish",
    "D": "germany german deutsche deutschland",
    "SP": "spain spanish espana",
    "I": "italy italian italia",
    "F": "france french",
    "N": "netherlands dutch",
    "B": "belgium belgian",
    "P": "portugal portuguese",
    "T": "turkey turkish turkiye",
    "G": "greece greek",
}

# A starred name needs its country: Brazil has a Serie A too, and Austria a Bundesliga.
_NAMES = {
    "E0": "*premier league, epl, en 1, eng 1",
    "E1": "*championship, efl championship, en 2, eng 2",
    "E2": "*league one, *league 1, efl league one, en 3, eng 3",
    "E3": "*league two, *league 2, efl league two, en 4, eng 4",
    "EC": "*national league, en 5, eng 5",
    "SC0": "*premiership, *premier league, sco 1",
    "SC1": "*championship, sco 2",
    "SC2": "*league one",
    "SC3": "*league two",
    "D1": "*bundesliga, *1 bundesliga, de 1",
    "D2": "*2 bundesliga, *bundesliga 2, de 2",
    "SP1": "la liga, laliga, *primera division, *primera division de, es 1",
    "SP2": "la liga 2, laliga 2, *segunda division, *segunda division de, es 2",
    "I1": "*serie a, it 1",
    "I2": "*serie b, it 2",
    "F1": "*ligue 1, fr 1",
    "F2": "*ligue 2, fr 2",
    "N1": "eredivisie, nl 1",
    "B1": "*pro league, *first division a, jupiler pro league, be 1",
    "P1": "*primeira liga, *liga, pt 1",
    "T1": "*super lig, tr 1",
    "G1": "*super league, gr 1",
}

CODES = frozenset(_NAMES)

_BY_NAME = {
    spelling: code
    for code, names in _NAMES.items()
    for name in [code.lower(), *names.split(", ")]
    for country in ["", *_COUNTRIES[code[:-1]].split()]
    for spelling in (
        f"{country} {name.lstrip('*')}".strip(),
        f"{name.lstrip('*')} {country}".strip(),
    )
    if country or not name.startswith("*")
}


def plain_words(text: str) -> list[str]:
    """The words of a name in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def division_name(league: str, country: str = "") -> str:
    """A well-known league's code; any other league's name, after its country if that is given."""
    words, place = plain_words(league), plain_words(country)
    if not words or words[: len(place)] == place:
        country, place = "", []
    known = _BY_NAME.get(" ".join(place + words))
    if not known and " ".join(words).upper() in CODES:
        known = " ".join(words).upper()
    return known or tidy_name(f"{country} {league}")
