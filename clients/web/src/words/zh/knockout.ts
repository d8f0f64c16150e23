import type { knockout as english } from "../en/knockout";

export const knockout: typeof english = {
  name: "淘汰赛",
  about: "每轮结束后淘汰积分最低的选手，直到只剩一桌。",
  advancePercent: "晋级比例 %",
  clocksNeeded: "淘汰赛必须计时。",
  round: (number, all) => `第 ${number}/${all} 轮`,
  finalTable: "决赛桌",
  goThrough: (cut, all) => `${all} 人中前 ${cut} 名晋级`,
  tablesPlaying: (count) => `还有 ${count} 桌未结束`,
  yourPlace: (place) => `你目前第 ${place} 名`,
  youAreOut: (place, all) => `你已被淘汰，在 ${all} 人中排第 ${place} 名`,
  youFinished: (place, all) => `你在 ${all} 人中获得第 ${place} 名`,
  youWon: (coins) => `赢得 ${coins} 金币`,
  shortPlace: (place) => `第${place}名`,
  shortCut: (cut) => `取${cut}`,
  places: (places) => `第 ${places} 名`,
  standingsAbout: "积分逐轮累计。",
  cutLine: "晋级线",
  outIn: (round) => `第 ${round} 轮淘汰`,
  dealsAbout: "点击任意一桌可回放。",
};
