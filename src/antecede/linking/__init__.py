"""Cross-document coreference: one id for a named entity throughout a corpus."""

from antecede.linking.clustering import assign_corpus_ids, link_rows
from antecede.linking.profiles import EntityProfile, build_profiles

__all__ = ["EntityProfile", "assign_corpus_ids", "build_profiles", "link_rows"]
