export const games = {
  game: "Game",
  gameInfo: {
    classic: { name: "Classic", about: "The standard game." },
    twoPlayers: {
      name: "Two players",
      about: "One against one, without 3s and 4s. Each rob gives the peasant a card of handicap.",
    },
    fourPlayers: {
      name: "Four players",
      about: "One against three, with two decks and bombs of up to eight cards.",
    },
    wildCards: {
      name: "Wild cards",
      about: "Once the landlord is known, one rank is wild, and stands for any card but a joker.",
      more: "Played alone, wild cards are their own rank. A bomb made with them is soft: it doubles the stake, and every natural bomb beats it. Natural bombs, the rocket and the bomb of all four wild cards, which only the rocket beats, multiply it by four.",
    },
    noShuffle: {
      name: "No shuffle",
      about: "The deck is clumped, so hands are full of bombs.",
      more: "No seat is favoured, and the deal can be checked like any other.",
    },
    showHands: {
      name: "Shown hands",
      about:
        "Play face up for a higher stake: ×5 before the deal, or ×2 for a landlord who has seen the kitty.",
      more: "Only the largest such factor counts, and it applies to every peasant.",
    },
    superDouble: {
      name: "Super double",
      about: "Whoever may double may multiply by four instead.",
      more: "",
    },
  },
  primers: {
    classic: [
      [
        "The game",
        "One landlord plays against two peasants. The first to empty a hand wins for that side.",
      ],
      [
        "Calling and robbing",
        "In turn, each player calls to be the landlord, or declines. After a call, those who have not declined may rob, once each, and every rob doubles the stake. The last to call or rob is the landlord, and takes the three cards of the kitty. If all decline, the cards are dealt again.",
      ],
      [
        "Doubling",
        "The landlord may then double the stake, and each peasant may double their own.",
      ],
      [
        "The play",
        "The landlord leads. In turn, beat the last play with a higher one of the same kind and length, or pass. After two passes, whoever played last leads again. Ranks rise from 3 to K, A, 2 and the jokers; chains stop at A. A bomb beats any other kind, and the rocket beats everything. Each doubles the stake.",
      ],
      [
        "The spring",
        "The stake doubles again if the landlord wins before either peasant has played a card, or the peasants win after the landlord has played only once.",
      ],
      [
        "Settling",
        "Each peasant settles with the landlord separately: the base stake, times every factor that both share, times their own double. So the two can win or lose different amounts, and the landlord pays or collects both.",
      ],
    ],
    twoPlayers: [
      [
        "The game for two",
        "One landlord plays against one peasant, with a deck that has no 3s and no 4s. Each gets 17 cards, and the kitty three. The other nine are set aside, and nobody sees them until the game is over.",
      ],
      [
        "Calling and robbing",
        "One player calls to be the landlord. The other may rob, unless they have already declined. The two then rob in turn, until one declines or there have been four robs. The last to call or rob is the landlord, and takes the kitty. If both decline, the cards are dealt again.",
      ],
      [
        "The handicap",
        "Each rob doubles the stake, and gives the peasant one card of handicap. With a handicap of 2, the peasant wins on having 2 cards left, or fewer. The landlord must always play every card. Bidding with points gives no handicap.",
      ],
      [
        "The play",
        "The landlord leads. Beat the last play with a higher one of the same kind and length, or pass. After one pass, the other player leads again. Ranks rise from 5 to K, A, 2 and the jokers; chains stop at A. A bomb beats any other kind, and the rocket beats everything. Each doubles the stake.",
      ],
      [
        "Settling",
        "Before the play, each player may double the stake. It doubles again for a spring: the landlord wins before the peasant has played a card, or loses after playing only once. The loser pays the winner.",
      ],
    ],
    fourPlayers: [
      [
        "The game for four",
        "One landlord plays against three peasants, with two decks. Each gets 25 cards, and the landlord also takes the eight cards of the kitty. The first to empty a hand wins for that side.",
      ],
      [
        "Calling and robbing",
        "In turn, each player calls to be the landlord, or declines. After a call, those who have not declined may rob, once each, and every rob doubles the stake. The last to call or rob is the landlord. If all decline, the cards are dealt again.",
      ],
      [
        "The play",
        "The landlord leads. In turn, beat the last play with a higher one of the same kind and length, or pass. After three passes, whoever played last leads again. Ranks rise from 3 to K, A, 2 and the jokers; chains stop at A. Trios carry pairs but never solos, and a four carries nothing. Two jokers of one colour are a pair.",
      ],
      [
        "Bombs",
        "A bomb is four to eight cards of a rank, and beats any other kind. More cards beat fewer, and then the higher rank wins. The rocket is all four jokers, and beats everything. Only the rocket and bombs of six or more cards double the stake.",
      ],
      [
        "Settling",
        "Before the play, the landlord may double the stake, and each peasant may double their own. It doubles again for a spring: the landlord wins before any peasant has played a card, or loses after playing only once. Each of the three peasants settles with the landlord separately.",
      ],
    ],
  },
};
