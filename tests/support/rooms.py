"""Gives users coins, and seats them in coin rooms of an in-process engine."""

from landlord.rules import Rules
from landlord.v1 import coins_pb2, convert
from tests.support.scenarios import account, draw_tables


async def set_room(engine, room_id="r", players=3, **fields):
    rules = convert.rules_to_proto(Rules(players=players, base_stake=10))
    room = {"room_id": room_id, "rules": rules, "min_coins": 100, "fee": 5} | fields
    return (await engine.operator.SetRoom(room=room)).room


async def funded(engine, *balances, prefix="u"):
    """Returns a user for each balance. Their user ids are `prefix` and a number from 0."""
    users = []
    for number, balance in enumerate(balances):
        users.append(await account(engine, user_id := f"{prefix}{number}"))
        await engine.operator.AddCoins(user_id=user_id, amount=balance, transfer_id=user_id)
    return users


async def room_table(engine, players, room_id="r"):
    for player in players:
        await player.JoinQueue(room_id=room_id)
    for _ in range(4):
        await draw_tables(engine)
        tickets = [(await player.GetTicket(room_id=room_id)).ticket for player in players]
        if tickets[0].table_id:
            return tickets[0].table_id
    raise AssertionError("the room found no table")


async def wallet(player):
    return (await player.GetWallet()).wallet


async def ledger(player):
    """Returns the cause and the amount of each change, oldest first."""
    return [
        (coins_pb2.LedgerCause.Name(one.cause).removeprefix("LEDGER_CAUSE_"), one.amount)
        for one in reversed((await player.ListLedger()).entries)
    ]


async def audited(engine):
    """Returns the audit, which must add up."""
    audit = await engine.operator.AuditCoins()
    assert audit.adds_up, audit
    return audit
