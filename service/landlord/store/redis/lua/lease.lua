-- Returns the labels that have been due longest, and makes them due again when the lease ends.
local now, lease_end, limit = unpack(ARGV)

local labels = redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, label in ipairs(labels) do
  redis.call('ZADD', KEYS[1], lease_end, label)
end
return labels
