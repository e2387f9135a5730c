#include "../base/export.h"
#include "../markup/markup-reader.h"
#include "crawl-json.h"

#define SITE(index) ((Site *)BUFFER(index).bytes)

EXPORT(siteStart, BUFFER(0), INTEGER(1), INPUT(2))
EXPORT(siteAddPage, SITE(0), INPUT(1), (SiteTag)INTEGER(2), INPUT(3))
EXPORT(siteAdd, SITE(0), INTEGER(1), INPUT(2))
EXPORT(siteRemovePage, SITE(0))
EXPORT(siteShrink, SITE(0))
EXPORT(siteJsonWrite, SITE(0), INPUT(1), BUFFERS(2, MAX_PAGE_BLOCKS))
