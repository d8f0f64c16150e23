-- Makes one atomic commit. store.py builds the arguments, in which an empty string means none.
-- scripts.py defines SHARDED, which is true in a Cluster.
--
-- Returns one of:
--   0         the commit is made, either now or by an earlier attempt
--   -1        the commit was resent, and nothing shows whether the earlier attempt was applied
--   a version an earlier commit, which made that version, had the same idempotency key
--   a string  the base is out of date, and this is the current document ('' if there is none)
local COMMITTED, UNKNOWN = 0, -1
-- A header is the format (1 byte), the version (8) and the commit id (8). A log entry starts with
-- its commit id.
local HEADER_BYTES, ID_BYTES = 17, 8
-- This field of the hash of idempotency keys holds the oldest version not trimmed. No key is
-- empty, so none can collide with it.
local KEPT_FROM = ''

local document, log, requests, due_times = unpack(KEYS, 1, 4)
local base, stored, version, label, due, entry, idempotency_key, keep_from = unpack(ARGV, 1, 8)
local channel, origin, creations = unpack(ARGV, 9, 11)
local EFFECTS_FROM = 12
-- The last argument is not empty if an earlier attempt may have run.
local may_have_run = ARGV[#ARGV] ~= ''

local current = redis.call('GETRANGE', document, 0, HEADER_BYTES - 1)
local repeated, kept_from = unpack(redis.call('HMGET', requests, idempotency_key, KEPT_FROM))
repeated, kept_from = idempotency_key ~= '' and tonumber(repeated), tonumber(kept_from) or 1

-- Returns whether an earlier attempt at this commit was applied, or nil if that cannot be known.
local function was_applied()
  if current == '' then
    -- It does not matter who deleted the document, unless this commit also changes other keys.
    return (stored == '' and #KEYS == 4) or nil
  end
  if stored == '' then return false end
  local header = stored:sub(1, HEADER_BYTES)
  local later_commits = struct.unpack('>xI8', current) - version
  if later_commits <= 0 then return current == header end
  local logged = redis.call('LINDEX', log, -1 - later_commits)
  if logged then return logged:sub(1, ID_BYTES) == header:sub(-ID_BYTES) end
  if idempotency_key ~= '' and (repeated or kept_from <= tonumber(version)) then return false end
  return nil
end

if current ~= base and may_have_run then
  local applied = was_applied()
  if applied then return COMMITTED end
  if applied == nil then return UNKNOWN end
end
if repeated then return repeated end
if current ~= base then return redis.call('GET', document) or '' end

-- Drops the log entries and the idempotency keys of the versions before first_kept.
local function trim(first_kept)
  local kept = version - first_kept + 1
  if kept > 0 then redis.call('LTRIM', log, -kept, -1) else redis.call('DEL', log) end
  local fields = redis.call('HGETALL', requests)
  for i = 1, #fields, 2 do
    if tonumber(fields[i + 1]) < first_kept then redis.call('HDEL', requests, fields[i]) end
  end
  redis.call('HSET', requests, KEPT_FROM, first_kept)
end

local function set_score(set, member, score)
  if score == '' then redis.call('ZREM', set, member) else redis.call('ZADD', set, score, member) end
end

if stored == '' then
  redis.call('DEL', document, log, requests)
  set_score(due_times, label, '')
else
  redis.call('SET', document, stored)
  set_score(due_times, label, due)
  if entry ~= '' then redis.call('RPUSH', log, entry) end
  if idempotency_key ~= '' then redis.call('HSET', requests, idempotency_key, version) end
  if tonumber(keep_from) > kept_from then trim(tonumber(keep_from)) end
end

-- The remaining keys are the documents to create, and then the ranked sets to change.
local at = EFFECTS_FROM
for i = 5, #KEYS do
  if i - 4 <= tonumber(creations) then
    if redis.call('SET', KEYS[i], ARGV[at], 'NX') then set_score(due_times, ARGV[at + 1], ARGV[at + 2]) end
    at = at + 3
  else
    set_score(KEYS[i], ARGV[at], ARGV[at + 1])
    at = at + 2
  end
end

-- The committing process, if it listens, is the only subscriber of the channel with its origin.
local function another_process_listens()
  local counts = redis.call('PUBSUB', SHARDED and 'SHARDNUMSUB' or 'NUMSUB', channel, channel .. origin)
  return counts[2] > counts[4]
end

if channel ~= '' and another_process_listens() then
  local base_id = base:sub(-ID_BYTES)
  local notice = stored == '' and '' or struct.pack('>BI4', #base_id, #entry) .. base_id .. entry .. stored
  redis.call(SHARDED and 'SPUBLISH' or 'PUBLISH', channel, origin .. notice)
end
return COMMITTED
