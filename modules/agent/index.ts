export { Approvals, describeRequest } from "./approvals";
export type { Say } from "./chat";
export { Conversation, type TurnOptions } from "./conversation";
export { Inbox, type IncomingText, type Message } from "./inbox";
export { forever, pause } from "./retry";
export { lastDue } from "./schedule";
export { Telegram, type TelegramMessage } from "./telegram";
