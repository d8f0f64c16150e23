-- Writes to KEYS[1] without changing it. Scripts start with this when replies wait for durability.
--
-- WAIT covers only the writes up to its own connection's last one. Without a write, a script that
-- only reads, or finds its commit already made, could report something that a failover then undoes.
if redis.call('EXPIRE', KEYS[1], 1000000000) == 1 then
  redis.call('PERSIST', KEYS[1])
else
  redis.call('SET', KEYS[1], '')
  redis.call('DEL', KEYS[1])
end
