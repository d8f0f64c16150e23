-- Runs one read command on one key. It is a script so that fence.lua can come before it.
return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
