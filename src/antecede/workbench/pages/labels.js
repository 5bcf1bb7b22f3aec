// Display names. Schemes and exports keep their own codes, which the page shows as tooltips.
import { capitalize } from "./dom.js";

const KIND_LABELS = new Map(
  Object.entries({
    identity: "Coreference",
    singleton: "Singleton",
    "non-referring": "Non-referring",
    bridging: "Bridging",
    "near-identity": "Near identity",
    split: "Split antecedent",
    deixis: "Discourse deixis",
    sense: "Sense anaphora",
    ellipsis: "Ellipsis",
    connective: "Connective",
    quotation: "Quotation",
  }),
);

const ATTRIBUTE_LABELS = new Map(
  Object.entries({
    function: "grammatical function",
    gram_fnc: "grammatical function",
    generic: "genericity",
    infstat: "information status",
    status: "information status",
    reference: "information status",
    min_words: "minimal words",
    ref_type: "antecedent type",
    type: "semantic type",
  }),
);

const VALUE_LABELS = new Map(
  Object.entries({
    masc: "masculine",
    fem: "feminine",
    neut: "neuter",
    sing: "singular",
    plur: "plural",
    per1: "first person",
    per2: "second person",
    per3: "third person",
    subj: "subject",
    sbj: "subject",
    obj: "object",
    "dir-obj": "direct object",
    "indir-obj": "indirect object",
    "there-obj": "object of existential there",
    comp: "complement",
    "np-compl": "complement of a noun",
    "np-mod": "modifier of a noun",
    "adj-mod": "modifier of an adjective",
    "np-part": "partitive",
    gen: "genitive",
    "no-gf": "no function",
    "undersp-gen": "underspecified gender",
    "undersp-num": "underspecified number",
    "undersp-per": "underspecified person",
    "unsure-num": "unsure number",
    "unsure-gf": "unsure function",
    "generic-no": "not generic",
    "generic-yes": "generic",
    "episodic-no": "episodic",
    "operator-iquant": "under an individual quantifier",
    "operator-tquant": "under a temporal quantifier",
    non_referring: "non-referring",
    undef_reference: "undefined reference",
    gpe: "geopolitical entity",
    giv: "given",
    "giv:act": "given, active",
    "giv:inact": "given, inactive",
    acc: "accessible",
    "acc:aggr": "accessible, aggregate",
    "acc:com": "accessible, common ground",
    "acc:inf": "accessible, inferable",
    ana: "anaphoric",
    cata: "cataphoric",
    appos: "apposition",
    coref: "coreference",
    pred: "predication",
    disc: "discourse deixis",
    sgl: "singleton",
  }),
);

export const formatKind = (kind) => KIND_LABELS.get(kind) ?? capitalize(kind);
export const formatAttribute = (name) =>
  capitalize(ATTRIBUTE_LABELS.get(name) ?? name.replaceAll("_", " "));
export const formatValue = (value) =>
  VALUE_LABELS.get(value) ??
  value
    .replace(/^undersp-/, "underspecified ")
    .replace(/^operator-/, "under a ")
    .replaceAll("_", " ");
export const formatConfidence = ({ confidence }) =>
  confidence === undefined ? "" : ` · ${Math.round(confidence * 100)}%`;
