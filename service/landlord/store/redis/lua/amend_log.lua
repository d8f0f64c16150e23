-- Replaces a version's log entry, if that entry is still kept and has the same commit id.
local document, log = KEYS[1], KEYS[2]
local version, entry = tonumber(ARGV[1]), ARGV[2]

local header = redis.call('GETRANGE', document, 0, 8)
if header == '' then return 0 end
local index = version - struct.unpack('>xI8', header) - 1
local kept = index < 0 and redis.call('LINDEX', log, index)
if kept and kept:sub(1, 8) == entry:sub(1, 8) then redis.call('LSET', log, index, entry) end
return 0
