"""Writes game records as text or JSON, and reads them back, checked against the rules."""

from landlord.v1.records._builder import to_record
from landlord.v1.records._files import read_records, writing_records
from landlord.v1.records._json import to_json, to_json_line
from landlord.v1.records._reader import MAX_RECORD_BYTES, read_record
from landlord.v1.records._text_reader import parse_rules
from landlord.v1.records._text_writer import format_rules, to_text
from landlord.v1.records._validation import RecordError, replay

__all__ = [
    "MAX_RECORD_BYTES",
    "RecordError",
    "format_rules",
    "parse_rules",
    "read_record",
    "read_records",
    "replay",
    "to_json",
    "to_json_line",
    "to_record",
    "to_text",
    "writing_records",
]
