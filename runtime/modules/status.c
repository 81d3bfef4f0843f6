// Records and reports each module's reloads, rejections and faults.
#include "modules/status.h"

#include "base/progress.h"
#include "modules/succession.h"
#include "modules/tables.h"
#include "news/news.h"

static const gft_news_code news_codes[] = {
    [GFT_MODULE_ADDED] = GFT_NEWS_MODULE_ADDED,
    [GFT_MODULE_RELOADED] = GFT_NEWS_MODULE_RELOADED,
    [GFT_MODULE_WAITING] = GFT_NEWS_MODULE_WAITING,
    [GFT_MODULE_REJECTED] = GFT_NEWS_MODULE_REJECTED,
    [GFT_MODULE_FAULTED] = GFT_NEWS_MODULE_FAULTED,
    [GFT_MODULE_ROLLED_BACK] = GFT_NEWS_MODULE_ROLLED_BACK,
    [GFT_MODULE_SUSPENDED] = GFT_NEWS_MODULE_SUSPENDED,
    [GFT_MODULE_RESET] = GFT_NEWS_MODULE_RESET,
    [GFT_MODULE_REMOVED] = GFT_NEWS_MODULE_REMOVED,
};

static void report(module *m, gft_module_event event, const char *reason, uintptr_t address) {
    const gft_name why = gft_names->intern(reason);
    if (event == GFT_MODULE_RELOADED) {
        m->reloads++;
        m->reloaded_in = progress_frames();
        m->rejection = (gft_name){0};
        succession_note_swap(m);
    } else if (event == GFT_MODULE_ROLLED_BACK) {
        succession_note_rollback(m);
    } else if (event == GFT_MODULE_WAITING || event == GFT_MODULE_REJECTED) {
        m->rejection = why;
    } else if (event == GFT_MODULE_FAULTED) {
        m->fault = why.text;
        m->faulted_in = progress_frames();
    }
    const gft_module_change change = {event, m->name, why, address};
    gft_events->post(gft_type_of(gft_module_change), &change);
    news_report(news_codes[event], m->name.text, reason);
}

void status_report(module *m, gft_module_event event, const char *reason) {
    report(m, event, reason, 0);
}

void status_report_fault(module *m, const char *reason, uintptr_t address) {
    report(m, GFT_MODULE_FAULTED, reason, address);
}

bool status_of(gft_module handle, gft_module_status *status) {
    const module *m = module_of(handle);
    if (!m) {
        return false;
    }
    *status = (gft_module_status){.state = m->broken     ? GFT_MODULE_STATE_SUSPENDED
                                           : m->runnable ? GFT_MODULE_STATE_RUNNING
                                                         : GFT_MODULE_STATE_BLOCKED,
                                  .generation = m->reloads + 1,
                                  .reloaded_in = m->reloaded_in,
                                  .fault = {m->fault},
                                  .faulted_in = m->faulted_in,
                                  .refusal = m->rejection,
                                  .path = m->path,
                                  .reloadable = m->path.text && !m->code->desc.not_reloadable};
    return true;
}

bool status_link(gft_module handle, uint32_t index, gft_module_link *link) {
    const module *m = module_of(handle);
    if (!m || index >= m->code->desc.interface_count) {
        return false;
    }
    const gft_interface_use *use = &m->code->desc.interfaces[index];
    const module *provider = tables_provider(use);
    *link = (gft_module_link){gft_names->intern(use->describe()->name), use->role,
                              provider ? provider->name : (gft_name){0}};
    return true;
}
