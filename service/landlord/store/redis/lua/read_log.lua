-- Returns the version of the first entry read, and the entries.
-- A log's last entry has its document's version, so entries need not store their own.
local document, log = KEYS[1], KEYS[2]
local start, limit = tonumber(ARGV[1]), tonumber(ARGV[2])

local length = redis.call('LLEN', log)
if length == 0 then return {0, {}} end
local last = struct.unpack('>xI8', redis.call('GETRANGE', document, 0, 8))
if start > last then return {0, {}} end
local first = last - length + 1
start = math.max(start, first)
return {start, redis.call('LRANGE', log, start - first, math.min(start - first + limit, length) - 1)}
