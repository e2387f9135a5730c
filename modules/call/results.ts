// What `registry.call` gives for Porthole's own tools. Types only.
import type { FailureResult } from "../base/failure";

/** A tool's own result, or a failure, which alone has `error`. */
export type ToolResult = Partial<FailureResult> & Record<string, unknown>;

/** A body, or as much of it as was asked for or fits. */
export interface PageResult<Body> {
  body: Body;
  truncated: boolean;
  /** The `offset` of the next page, where there is one. */
  next_offset?: number;
  /** With `truncated`: the size of the whole document, where that is known. */
  total_bytes?: number;
  /** Something was dropped, guessed or could not be read; this says what to do. */
  hint?: string;
  /** A charset that was not decoded. */
  charset?: string;
}

export interface HttpRequestResult extends Omit<PageResult<string>, "body"> {
  status: number;
  url: string;
  content_type: string;
  duration_ms: number;
  /** Absent when it was saved. */
  body?: string;
  encoding?: "base64";
  saved_path?: string;
  saved_bytes?: number;
  /** With `response_headers`, by lower-case name. */
  headers?: Record<string, string>;
  headers_truncated?: boolean;
}

export type JsonValue = string | number | boolean | null | JsonValue[] | { [name: string]: JsonValue };

/** `body` is text in the text modes, and a JSON value in the others. */
export interface WebFetchResult extends PageResult<JsonValue> {
  status: number;
  url: string;
}

export interface DownloadResult {
  path: string;
  size: number;
  checksum: string;
  duration_ms: number;
}

export interface DnsLookupResult {
  hostname: string;
  addresses: string[];
}

export interface PortCheckResult {
  host: string;
  port: number;
  open: boolean;
  latency_ms: number | null;
}

export interface ListFilesResult {
  files: { path: string; size: number }[];
  /** Null where the host cannot tell, as in a desktop build that `mcconfig` starts. */
  free_bytes: number | null;
  truncated: boolean;
  next_offset?: number;
}

/** By the tool's name. */
export interface ToolResults {
  http_request: HttpRequestResult;
  web_fetch: WebFetchResult;
  download: DownloadResult;
  dns_lookup: DnsLookupResult;
  port_check: PortCheckResult;
  list_files: ListFilesResult;
  read_file: PageResult<JsonValue>;
  write_file: { path: string; size: number };
  delete_file: { path: string };
}

type Absent<Keys extends PropertyKey> = { [Key in Keys]?: undefined };

/** The tool's result or a failure: a test of `code` tells which. */
export type ResultOf<Name extends keyof ToolResults> = Record<string, unknown> &
  (
    | (ToolResults[Name] &
        Partial<Pick<FailureResult, "hint" | "status">> &
        Absent<"error" | "code" | "retryable" | "retry_after_ms">)
    | (FailureResult & Partial<Omit<ToolResults[Name], keyof FailureResult>>)
  );
