import { BotLevel } from "../../gen/landlord/v1/bot_pb";
import { PlayKind, Suit } from "../../gen/landlord/v1/cards_pb";
import { Cause, Choice, Ending } from "../../gen/landlord/v1/game_pb";
import { Bidding } from "../../gen/landlord/v1/rules_pb";
import { Emote, Mode } from "../../gen/landlord/v1/table_pb";
import { TournamentStatus } from "../../gen/landlord/v1/tournament_pb";
import type { terms as english } from "../en/terms";

export const terms: typeof english = {
  level: {
    [BotLevel.UNSPECIFIED]: "",
    [BotLevel.NOVICE]: "新手",
    [BotLevel.SKILLED]: "熟手",
    [BotLevel.EXPERT]: "高手",
    [BotLevel.MASTER]: "大师",
  },
  suit: {
    [Suit.UNSPECIFIED]: "",
    [Suit.CLUBS]: "梅花",
    [Suit.DIAMONDS]: "方块",
    [Suit.HEARTS]: "红桃",
    [Suit.SPADES]: "黑桃",
  },
  kind: {
    [PlayKind.UNSPECIFIED]: "",
    [PlayKind.SOLO]: "单张",
    [PlayKind.PAIR]: "对子",
    [PlayKind.TRIO]: "三张",
    [PlayKind.TRIO_SOLO]: "三带一",
    [PlayKind.TRIO_PAIR]: "三带二",
    [PlayKind.CHAIN]: "顺子",
    [PlayKind.PAIR_CHAIN]: "连对",
    [PlayKind.AIRPLANE]: "飞机",
    [PlayKind.AIRPLANE_SOLOS]: "飞机带单",
    [PlayKind.AIRPLANE_PAIRS]: "飞机带对",
    [PlayKind.FOUR_SOLOS]: "四带二",
    [PlayKind.FOUR_PAIRS]: "四带两对",
    [PlayKind.BOMB]: "炸弹",
    [PlayKind.ROCKET]: "王炸",
  },
  choice: {
    [Choice.UNSPECIFIED]: "",
    [Choice.DECLINE]: "不叫",
    [Choice.CALL]: "叫地主",
    [Choice.ROB]: "抢地主",
    [Choice.BID_1]: "1分",
    [Choice.BID_2]: "2分",
    [Choice.BID_3]: "3分",
    [Choice.NO_DOUBLE]: "不加倍",
    [Choice.DOUBLE]: "加倍",
    [Choice.PASS]: "不出",
  },
  cause: {
    [Cause.UNSPECIFIED]: "",
    [Cause.BID]: "叫分",
    [Cause.ROBS]: "抢地主",
    [Cause.BOMBS]: "炸弹",
    [Cause.SPRING]: "春天",
    [Cause.LANDLORD_DOUBLED]: "地主加倍",
    [Cause.PEASANT_DOUBLED]: "农民加倍",
  },
  ending: {
    [Ending.UNSPECIFIED]: "",
    [Ending.PLAYED_OUT]: "本局结束",
    [Ending.NOBODY_CALLED]: "无人叫地主",
    [Ending.VOIDED]: "本局作废",
    [Ending.ABANDONED]: "本局已搁置作废",
  },
  mode: {
    [Mode.UNSPECIFIED]: "",
    [Mode.LEISURE]: "休闲场",
    [Mode.RATED]: "排位赛",
    [Mode.TOURNAMENT]: "复式赛",
    [Mode.LADDER]: "天梯",
    [Mode.PUZZLE]: "残局",
  },
  emote: {
    [Emote.UNSPECIFIED]: "",
    [Emote.HELLO]: "大家好！",
    [Emote.WELL_PLAYED]: "打得漂亮！",
    [Emote.HURRY_UP]: "快点出牌吧！",
    [Emote.THANKS]: "多谢！",
    [Emote.SORRY]: "不好意思！",
    [Emote.GOOD_GAME]: "这局真过瘾！",
    [Emote.LAUGH]: "😄",
    [Emote.CRY]: "😭",
    [Emote.SURPRISE]: "😮",
    [Emote.THUMBS_UP]: "👍",
  },
  biddingWay: {
    [Bidding.UNSPECIFIED]: "",
    [Bidding.CALL_AND_ROB]: "叫抢地主",
    [Bidding.POINTS]: "叫分",
  },
  tournamentStatus: {
    [TournamentStatus.UNSPECIFIED]: "",
    [TournamentStatus.REGISTERING]: "报名中",
    [TournamentStatus.RUNNING]: "进行中",
    [TournamentStatus.FINISHED]: "已结束",
    [TournamentStatus.CANCELLED]: "已取消",
  },
};
