"""Game records as files: written as text or JSON, and read back with every claim checked."""

from landlord.v1.records._checking import RecordError, replay
from landlord.v1.records._json import to_json
from landlord.v1.records._reading import MAX_RECORD_BYTES, read_record
from landlord.v1.records._text import to_text

__all__ = ["MAX_RECORD_BYTES", "RecordError", "read_record", "replay", "to_json", "to_text"]
