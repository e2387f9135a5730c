// Puts the twins in C of the loops over a page in their place, while the linker preloads.
import { MarkupScan } from "porthole/read/markup/scan";

MarkupScan.markupAt = native("xs_porthole_markup_at");
MarkupScan.nameEnd = native("xs_porthole_markup_name_end");
MarkupScan.tagEnd = native("xs_porthole_markup_tag_end");
MarkupScan.untidyAt = native("xs_porthole_markup_untidy_at");
MarkupScan.trim = native("xs_porthole_markup_trim");
