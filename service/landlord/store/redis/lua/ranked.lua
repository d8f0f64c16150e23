-- Returns a page of a ranked set, highest score first. Given a member and a score, the page starts
-- after the place where that member is, or would be.
local set = KEYS[1]
local limit, member, score = tonumber(ARGV[1]), ARGV[2], ARGV[3]

-- Lua's own < follows the server's locale; a sorted set orders by bytes.
local function is_less(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

local start = 0
if member then
  start = redis.call('ZCOUNT', set, '(' .. score, '+inf')
  local past_ties = start + redis.call('ZCOUNT', set, score, score)
  while start < past_ties do
    local middle = math.floor((start + past_ties) / 2)
    if is_less(redis.call('ZRANGE', set, middle, middle, 'REV')[1], member) then
      past_ties = middle
    else
      start = middle + 1
    end
  end
end
local stop = math.min(start + limit, redis.call('ZCARD', set)) - 1
if stop < start then return {} end
return redis.call('ZRANGE', set, start, stop, 'REV', 'WITHSCORES')
