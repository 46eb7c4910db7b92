"""What a column's heading says: the role of the column, and its unit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ml.formats import units
from ml.formats.units import Unit

_PRESSURE = (
    r"\bpres(s|io|\b)|druck|давлен|压力|压强|流压|静压|tekanan|\btrykk|\b(s?i|f)?bh[fs]?p\b|\bdh(pg?|gp)\b"
    r"|^p ?(w[fs]?|bh|dh|abs|g|gauge|res|f|s|ws|\d)?\b|^[рp] ?(заб|пл)|^р$"
)
_DEPTH = r"depth|\bdept?\b|\bmd\b|\bdmea\b|tiefe|teufe|profund|profond|глубин|深"
_LIMIT = r"^((depth|md|dept) ?)?({0})( ?(depth|md|dept))?$"

# The first row that matches gives the role. Patterns see the name in lower case, without accents or unit.
ROLES = (
    ("index", r"^(|no|nr|n|id|idx|index|row|line|rec(ord)?|seq|scan|unnamed \d+|序号)( (no|number))?$"),
    ("index", r"^(sample|point|reading|count|counter|packet ?counter)s?( (no|nr|number|index|id))?$"),
    ("other", r"gyr|magnet|^mag ?[xyz]|^(gy?|m) ?[xyz]$|quat|euler|angle|angular|orient|^gravity"),
    ("other", r"(acc|vib).*\b(mag|magnitude|norm|total|count)\b|absolute acc|resultant|\brms\b|\bpeak\b"),
    ("other", r"\bcum(?!\w* ?(time|hours|hrs))|horner|superpos|agarwal|equivalent|sqrt|\blog\b.*\bdt\b"),
    ("other", r"vertical depth|inverse|\b(bit|circ\w*|transit|rotating|bottom) (\w+ )?(time|hours)"),
    ("other", r"gradient|\blag|on ?bottom (time|h)|\bloop\b|choke|\bgor\b|\bcut\b|\bzone$|flow ?out|\bret"),
    ("other", r"batt|status|flag|quality|comment|humid|^accuracy|^account"),
    ("time", r"^(elapsed )?time\b(?!.*\b(rate|pres|func))"),
    ("temperature", r"\btemp(?!s\b|o\b|\w* (comp|corr)\w* pres)|\bbht\b|температ|温度|\bwht\b"),
    ("derivative", r"deriv|\bder\b|bourdet|\bdp ?d ?(ln)? ?t|ableitung|производн|导数"),
    ("rop", r"\brop[a5i]?\b|penetration|drill(ing)? rate|механическ|钻速"),
    ("weight_on_bit", r"\b[sd]?woba?\b|weight on bit|bit weight|нагрузка на долото|钻压"),
    ("rpm", r"\b[st]?rpm[abm]?\b|rotary speed|rotation speed|drehzahl|оборот|转速"),
    ("torque", r"torq|\b(s?tor|tqa?|trq)\b|drehmoment|扭矩"),
    ("hookload", r"hook ?load|\bhk(ld|la|l)\b"),
    ("standpipe", r"stand ?pipe|\bsppa?\b|^pump$|立压"),
    ("flow", r"flow ?in\b|mud flow|\b(mfia|tflo|flwi)\b"),
    ("bit_depth", r"\bbit ?(dep|pos|meas)|\bdbtm\b|\bbdep\b|depth (of )?bit|глубина долота|钻头深度"),
    ("top", _LIMIT.format("top|from|von|desde|tope|de|от|кровля") + "|start depth|depth start|顶深"),
    ("base", _LIMIT.format("base|bottom|bot|btm|to|bis|hasta|до|подошва") + "|end depth|depth end|底深"),
    ("lithology", r"lito|\blith|descri|\brock|facies|gestein|beschreib|пород|литолог|岩性|formation$"),
    ("pressure_change", r"^(δ|d|del|delta) ?p(w[sf]?)?\b|(delta|δ|diff\w*) ?pres"),
    ("pressure_change", r"^p(ws|i) p(wf|0)$|pres\w* (change|diff|drop)|druck(diff|anderung)|депресси|压差"),
    ("drawdown", r"^s$|^draw ?down|absenkung|rabattement|abatimiento|понижение|降深"),
    ("surface_pressure", r"\b(si|f)?(whp|thp|chp)\b|\bbaro|atmos|luftdruck|油压|套压|устьев|затруб"),
    ("surface_pressure", r"(well ?head|casing|annul\w*|surface|separator|\bline|ambient|\bair)\b.*\bpres"),
    ("pressure", _PRESSURE),
    ("water_depth", r"depth to water|\bdtw\b|abstich"),
    ("level", r"^h$|\blevel\b|\bhead\b|wasserstand|pegel|niveau|\bnivel|уровень|水位"),
    ("thickness", r"^thick(ness)?$|machtigkeit|espesor|epaisseur|мощность|厚度"),
    ("sample_rate", r"^(fs|sr|sf|sampl\w* ?(rate|freq\w*))$"),
    ("rate", r"rate\b|^q ?([owgl]|oil|gas|water|liq|inj|\d)?\b|\bflow$"),
    ("rate", r"^(oil|gas|water|liquid|injection|production|discharge)$"),
    ("rate", r"debit|caudal|gasto|vazao|durchfluss|дебит|расход|приемист|产量|流量|注入量"),
    ("duration", r"duration|dauer|duracion|duree|длительн|продолжит"),
    ("end_time", r"^(end|stop|finish|until)( (time|date))*$"),
    ("time", r"time|date|elapsed|clock|zeit|datum|fecha|\bhora|tiempo|temp[so]\b|heure|\b(tijd|tid)\b"),
    ("time", r"^(δ|d|del|delta|e)? ?t( ?s)?$|^(e?tim|epoch|utc|start|x value)\b"),
    ("time", r"\b(yy|dd|mm|hh)+ (yy|dd|mm|ss)+\b|врем|дата|时间|日期|时刻"),
    ("depth", _DEPTH),
    ("axis", r"\bacc|\bvib(?!c)|^(ac?|g ?f)? ?[xyz]( ?(axis|acc\w*|raw|out))?$|^axis|\b[xyz] ?axis|^gs$"),
    ("axis", r"axial|lateral|radial|tangential|^ch\w* ?\d* [xyz]\b"),
    ("axis", r"beschleunig|aceler|ускорен|вибра|加速度|振动"),
)
_ROLES = [(role, re.compile(pattern)) for role, pattern in ROLES]

DIMENSIONS = {
    **dict.fromkeys(("time", "duration", "end_time"), "time"),
    **dict.fromkeys(
        ("pressure", "pressure_change", "surface_pressure", "derivative", "standpipe"), "pressure"
    ),
    **dict.fromkeys(("depth", "bit_depth", "top", "base", "level", "water_depth", "drawdown"), "length"),
    "thickness": "length",
    **dict.fromkeys(("weight_on_bit", "hookload"), "force"),
    **dict.fromkeys(("rate", "flow"), "rate"),
    "temperature": "temperature",
    "axis": "acceleration",
    "rop": "speed",
    "rpm": "rotation",
    "torque": "torque",
}
# A column with no telling name takes its role from its unit.
_ROLE_OF = {"pressure": "pressure", "rate": "rate", "acceleration": "axis", "temperature": "temperature"}
_VAGUE = ("unknown", "index", "level", "drawdown", "top", "base", "depth", "lithology")
_BRACKETS = re.compile(r"[(\[{<（]((?:[^()\[\]{}<>（）]|\(\w+\))*)[)\]}>）]")
# What stands before a unit and scales it, as in "10^5 m3/d": the unit alone would be wrong.
_MULTIPLIER = re.compile(
    r"(?:(?<![^\W_x×])(?:10+|0[.,]0*1|10?[eE^*]+[-+]?\d|10[²³⁴⁵⁶]|(?i:k|thousands?|millions?|тыс|млн))|\bMM?)[\W_]*$"
)
_OTHER_UNIT = re.compile(r"(?i)(rad|deg|°)/s|m?dps|[uµμ]T|[uµ]s(ec)?/(m|ft?)")  # other sensors'
_TIME_FUNCTION = re.compile(r"(?i)√|\^|\+ ?[dδ∆] ?t\b|^t ?/ ?[dδ∆]?t\b")  # (tp + dt)/dt, t/t'
_BELOW_DATUM = re.compile(r"(?i)below|(\b|_|m|ft)(bg[ls]|btoc|bmp)\b|\bunter\b")
_DATE_PATTERN = re.compile(r"(?i)\b(yy|dd?|mm?|hh?|tt|jj)+[-/.: ](yy|dd?|mm?|ss)+\b")


@dataclass(frozen=True)
class Heading:
    name: str  # as the file has it
    words: str  # the name in plain lower case, without its unit
    role: str  # "unknown" where neither name nor unit tells
    unit_text: str = ""

    def unit(self, dimension: str) -> Unit | None:
        return units.find(self.unit_text, dimension)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.words) is not None


@lru_cache(maxsize=4096)
def heading(name: str, unit_text: str = "") -> Heading:
    """Read a heading such as "BHP (psia)", "dt_hr" or "Давление, атм", with its cell from a row of units."""
    read = _heading(" ".join(name.split())[:200], unit_text)
    said = f"{read.name} {unit_text}"
    if _OTHER_UNIT.fullmatch(read.unit_text) and read.role in ("axis", "time", "unknown"):
        return replace(read, role="other")
    if read.role == "time" and _TIME_FUNCTION.search(read.name):
        return replace(read, role="other")
    if read.role in ("pressure", "pressure_change") and re.search(r"(?i)\b[dδ]?p['′’]", read.name):
        return replace(read, role="derivative")
    if re.search(r"(?i)\btvd", said) and read.role != "pressure":
        return replace(read, role="other")
    return replace(read, role="water_depth") if read.role == "level" and _BELOW_DATUM.search(said) else read


def _heading(name: str, unit_text: str) -> Heading:
    stated = [text for text in (unit_text.strip(" ()[]"), *_BRACKETS.findall(name)[::-1]) if text.strip()]
    bare = _BRACKETS.sub(" ", name)
    splits = [(bare, text) for text in stated] + _endings(name) + _endings(bare)
    if hobo := re.match(r"([^,]+),([^,(]+)", name):
        splits.append((hobo[1], hobo[2]))
    for words, text in ((plain(rest), text.strip()) for rest, text in splits):
        role = _role(words)
        if units.find(text, DIMENSIONS.get(role, "")):
            return Heading(name, words, role, text)
    words = plain(bare)
    role = _role(words) if words or name.strip() == "#" else "unknown"
    for rest, text in splits:
        by_unit = _role_of_unit(text, is_stated=text in stated or not rest)
        if by_unit and (role in _VAGUE or words == "t"):
            return Heading(
                name,
                plain(rest),
                "end_time" if (role, by_unit) == ("base", "time") else by_unit,
                text.strip(),
            )
    if role == "unknown" and _DATE_PATTERN.search(f"{name} {unit_text}"):
        role = "time"
    return Heading(name, words, role, stated[0] if stated else "")


def distinct(headings: Sequence[Heading]) -> tuple[Heading, ...]:
    """Give every column a name of its own, so that a user can choose it."""
    seen: Counter[str] = Counter()
    named = []
    for number, column in enumerate(headings, 1):
        name = column.name or column.unit_text or f"Column {number}"
        seen[name] += 1
        named.append(replace(column, name=name if seen[name] == 1 else f"{name} #{seen[name]}"))
    return tuple(named)


def is_unit(text: str) -> bool:
    known = any(units.find(text, dimension) for dimension in set(DIMENSIONS.values()))
    return known or bool(_BRACKETS.fullmatch(text) or _DATE_PATTERN.match(text))


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, with camelCase taken apart."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", letters.replace("∆", "δ"))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _role(words: str) -> str:
    return next((role for role, pattern in _ROLES if words and pattern.search(words)), "unknown")


def _endings(name: str) -> list[tuple[str, str]]:
    """Each way to cut a name into a start and an ending that may be its unit, longest ending first."""
    cuts = [0, *(m.end() for m in re.finditer(r"[\s_,;:/.(\[-]+|(?<=[a-z]{2})(?=[A-Z])", name))]
    cuts = [cut for cut in cuts[:1] + cuts[1:][-5:] if not _MULTIPLIER.search(name[:cut])]
    return [(re.sub(r"(?i)\bin\W*$", "", name[:cut]), name[cut:]) for cut in cuts]


def _role_of_unit(text: str, is_stated: bool) -> str | None:
    if not is_stated and len(text.strip()) < 3:  # the end of "sensor_g" or "well_d" is no unit
        return None
    for dimension, role in (
        *_ROLE_OF.items(),
        *[("time", "time")] * (is_stated or text.lower().endswith("s")),
    ):
        if units.find(text, dimension) and (dimension != "temperature" or len(text.strip()) > 1):
            return role
    return None
