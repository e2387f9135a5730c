// The readers of HTML and XML.
export { articleReader } from "./markup/article";
export { type FeedItem, type FeedListener, xmlFeedReader } from "./markup/feed";
export { linksReader } from "./markup/links";
export { selectorReader } from "./markup/matches";
export { type Metadata, metadataReader } from "./markup/metadata";
export { markdownReader, textReader } from "./markup/page";
export type { Resolve } from "./markup/references";
export { parseSelector, type Selector } from "./markup/selector";
export { type SitemapEntry, sitemapReader } from "./markup/sitemap";
export { type PageSummary, pageSummaryReader, type SummaryListener } from "./markup/summary";
