"""What the usual column names and labels mean."""

import re

from studies.readers.limits import MAX_UNIT_LENGTH
from studies.readers.table import SampleType


def _list(text: str) -> list[str]:
    return text.split()


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _coded(stems: str) -> list[str]:
    return [stem + end for stem in stems.split() for end in ("id", "code", "no", "nr", "number", "identifier")]


# Names as `squeeze` spells them, the likeliest first.
SPECIAL = {
    "id": [*_coded("sample specimen"), *_list("samplename id sample barcode accession probe probennummer")],
    "subject": [
        *_coded("subject patient participant donor person individual"),
        *_list("subject patient participant donor individual usubjid subjid patid ptid pid"),
    ],
    "cohort": _list("cohort cohortname cohortid patientcohort studycohort"),
    "replicate": [*_coded("replicate"), *_list("replicate rep technicalreplicate techrep")],
    "sample_type": _list("sampletype welltype type role task"),
    "visit": [*_coded("visit"), *_list("visit visitname visitnum timepoint")],
    "collected": _list(
        "collected collectedat collectedon collectiondate collectiontime collectiondatetime datecollected "
        "dateofcollection sampledate samplingdate drawdate"
    ),
    "plate": [*_coded("plate"), "plate"],
    "well": _list("well wellid wellposition"),
    "dilution": _list("dilution dilutionfactor"),
    "nominal": _list("nominal nominalvalue nominalconcentration nominalconc"),
    "outcome": _list(
        "outcome diagnosis finaldiagnosis diseasestatus casecontrol casestatus status disease group class condition "
        "label dx case phenotype befund diagnose gruppe cancer diabetes responder"
    ),
}

# "Patient" and "sample" are left out: rows of data hold those words too.
IDS = frozenset(_coded("sample specimen subject patient participant")) | {"id", "samplename"}

CLINICAL_MEASURES = _set("age bmi weight height days months years followup packyears parity alter größe gewicht")
CLINICAL_RANKS = _set("stage grade ecog nyha gleason wfns gos gos6")
CLINICAL_LABELS = _set(
    "sex gender geschlecht site centre center hospital race ethnicity country smoking smoker treatment arm batch lot "
    "run day operator instrument set split date comment comments note notes id barcode"
)
_CLINICAL = CLINICAL_MEASURES | CLINICAL_RANKS | CLINICAL_LABELS
PERSONAL = re.compile(
    r"(patient|subject|participant|donor|full|first|last|given|family|middle|maiden)s?name|(sur|fore|vor|nach)name"
    r"|(patient)?(dob|dateofbirth|birthdate|birthday)|geburtsdatum|(patient|home|street|postal|email)?address"
    r"|(patient|contact)?email|(tele)?phone(number)?|ssn|nhs(number|no)|mrn|post(al)?code|zipcode"
)
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[a-z]+", re.IGNORECASE)
FULL_NAME = re.compile(r"[^\W\d_]{2,}[,.]? [^\W\d_]{2}[^\d_]*")

MARKER_NAMES = _set("marker markername biomarker analyte analytename")
ASSAY_NAMES = _set("gene genesymbol geneid protein metabolite target targetname assay test testname parameter variable")
VALUE_NAMES = _set("value result concentration conc measurement level ct cq npx expression intensity")
SUMMARY = re.compile(
    r"(grand |overall |column |sub)?(totals?|sum|mean|average|avg|median|summe|mittelwert|gesamt)( .*|:)?"
    r"|(sd|sem|std\.? ?dev\.?|stdev|standard deviation|%? ?cv ?%?|min|max|minimum|maximum|count|n):?",
    re.IGNORECASE,
)
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
DATE_HEADER = re.compile(
    rf"\d{{4}}-\d\d-\d\d([T ][\d:.]+)?|\d\d?[./]\d\d?[./](\d\d|\d{{4}})|\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d",
    re.IGNORECASE,
)

CONTROLS = _set("control ctrl positivecontrol negativecontrol")
SAMPLE_TYPES = {
    word: sample_type
    for sample_type, words in {
        SampleType.BLANK: "blank blk ntc",
        SampleType.CALIBRATOR: "calibrator cal standard std",
        SampleType.QUALITY_CONTROL: "qc qualitycontrol lowqc midqc highqc qclow qcmid qchigh control ctrl "
        "positivecontrol negativecontrol",
        SampleType.SPECIMEN: "specimen sample unknown unk patient study serum plasma urine blood csf saliva tissue",
    }.items()
    for word in words.split()
}

_BRACKETED = re.compile(r".+?[(\[]\s*([^()\[\]]+?)\s*[)\]]")
UNIT = re.compile(
    r"(?i:[^/]*/\s?[\d.]*\s?[fpnuµμmcdk]?(l|g|mol|m[23²³]|min|h|s|day|24 ?h)\b.*|.*%|[fpnuµμmk]?(g|mol|l)|k?i?u"
    r"|npx|rfu|rlu|mfi|od|au|ct|cq|cm|mm|mmhg|kpa|years?|days?|copies.*|cells.*|ratio)|[fpnuµμm]?M"
)


def squeeze(name: str) -> str:
    """One spelling for "Sample ID", "sample_id" and "SampleID"."""
    return re.sub(r"[\W_]", "", name.lower())


def words(name: str) -> list[str]:
    """The words of a name, without any closing part in brackets."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=.)[(\[].*[)\]]$", "", name).lower())


def is_among(name: str, vocabulary: frozenset[str]) -> bool:
    """Whether the name starts or ends with such a word: "age_at_diagnosis", "tumour stage", but not "BMI-1"."""
    parts = words(name)
    if not parts or (len(parts) == 2 and parts[1].isdigit()):
        return False
    return not vocabulary.isdisjoint((parts[0], parts[-1], "".join(parts)))


def is_clinical(name: str) -> bool:
    return is_among(name, _CLINICAL)


def unit_in(name: str) -> str:
    """The unit in "CRP (mg/L)". Brackets also hold other things, as in "PSA (free)" and "PC(16:0/18:1)"."""
    match = _BRACKETED.fullmatch(name)
    return match[1] if match and len(match[1]) <= MAX_UNIT_LENGTH and UNIT.fullmatch(match[1]) else ""


def names_cq(name: str) -> bool:
    """True of "target_ct", but not of calcitonin, "CT (pg/mL)", or of the peptide "CT-proAVP"."""
    parts = re.findall(r"[^\W_]+", name.lower())
    if unit_in(name).lower() not in ("", "ct", "cq") or not parts:
        return False
    return "cq" in parts or parts[-1] == "ct" or name.lower().startswith(("ct_", "ct mean", "ct value", "ct ("))
