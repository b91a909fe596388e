BEGIN TRANSACTION;
CREATE TABLE meclear_aliases (
	scope TEXT NOT NULL, 
	alias TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, alias)
);
INSERT INTO "meclear_aliases" VALUES('ana','6c9f389e-e5ad-412c-bf43-a4297b5953a1','ans_125bd6d8ef134250bc2d');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c5e9-6e43-777b-8cf0-4e00f6827d1d-0','ans_125bd6d8ef134250bc2d');
INSERT INTO "meclear_aliases" VALUES('bo','6b4c7116-6b15-4801-951e-99e8cd6906ed','ans_fa137ca4db854ad19ec8');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2c5e9-6eb9-7794-986f-40d9c62bba56-0','ans_fa137ca4db854ad19ec8');
CREATE TABLE meclear_answers (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	thread TEXT, 
	final BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	exchange TEXT NOT NULL, 
	request TEXT, 
	body TEXT, 
	created_at DATETIME NOT NULL, expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_answers" VALUES('ana','ans_125bd6d8ef134250bc2d','ana',1,'kept','4a9bf7aac134c0a2bbfbd68d7dc0807c','757531c01262a0b114c447e560bc2b04','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"23e1bf488772436748824cc8589820c3","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:45:39.396309',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_fa137ca4db854ad19ec8','bo',1,'kept','eab21918ab6006c589a99ca29102e315','504385053e59109085c3621691efb6bb','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"851d181a959178a726ba6c3897f80743","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:45:39.513899',NULL);
CREATE TABLE meclear_audits (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", judge)
);
INSERT INTO "meclear_audits" VALUES('ana','23e1bf488772436748824cc8589820c3','words');
INSERT INTO "meclear_audits" VALUES('ana','68e8f1ba4228146e3ce4948c482c8714','words');
INSERT INTO "meclear_audits" VALUES('bo','851d181a959178a726ba6c3897f80743','words');
CREATE TABLE meclear_edges (
	scope TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	child TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (scope, parent, child, kind)
);
INSERT INTO "meclear_edges" VALUES('ana','23e1bf488772436748824cc8589820c3','ans_125bd6d8ef134250bc2d','shown');
INSERT INTO "meclear_edges" VALUES('bo','851d181a959178a726ba6c3897f80743','ans_fa137ca4db854ad19ec8','shown');
CREATE TABLE meclear_erasures (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	open BOOLEAN NOT NULL, 
	receipt TEXT NOT NULL, 
	work TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
CREATE TABLE meclear_events (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_events" VALUES('ana','evt_fc16cb8116e4478992aa','written','{"memory":"0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"}','2026-12-30 07:45:39.353003');
INSERT INTO "meclear_events" VALUES('ana','evt_3d2120371a364d41af3e','repair.proposed','{"repair":"rep_2424a750831f4c8da0ab","answer":"ans_125bd6d8ef134250bc2d"}','2026-12-30 07:45:39.436436');
INSERT INTO "meclear_events" VALUES('ana','evt_35bbec0add5048168b43','repair.applied','{"repair":"rep_2424a750831f4c8da0ab","answer":"ans_125bd6d8ef134250bc2d"}','2026-12-30 07:45:39.450770');
INSERT INTO "meclear_events" VALUES('ana','evt_8abf6af3764743fc9965','written','{"memory":"correction-rep_2424a750831f4c8da0ab"}','2026-12-30 07:45:39.462392');
INSERT INTO "meclear_events" VALUES('bo','evt_962306d5ec8948de84fe','written','{"memory":"e587f703-84f3-4ff8-bada-081e99f722f0"}','2026-12-30 07:45:39.492403');
INSERT INTO "meclear_events" VALUES('bo','evt_1b664ab601c344a390fb','repair.proposed','{"repair":"rep_f21e16b3bcfd4738ba4c","answer":"ans_fa137ca4db854ad19ec8"}','2026-12-30 07:45:39.539725');
CREATE TABLE meclear_findings (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	rival TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, kind, rival)
);
INSERT INTO "meclear_findings" VALUES('ana','23e1bf488772436748824cc8589820c3','plain','','2026-12-30 07:45:39.371077');
INSERT INTO "meclear_findings" VALUES('bo','851d181a959178a726ba6c3897f80743','plain','','2026-12-30 07:45:39.499275');
CREATE TABLE meclear_holds (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT, 
	until DATETIME, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, cause, origin)
);
INSERT INTO "meclear_holds" VALUES('ana','23e1bf488772436748824cc8589820c3','rep_2424a750831f4c8da0ab','23e1bf488772436748824cc8589820c3','quarantined',NULL,NULL,'2026-12-30 07:45:39.442829');
INSERT INTO "meclear_holds" VALUES('ana','4a9bf7aac134c0a2bbfbd68d7dc0807c','rep_2424a750831f4c8da0ab','23e1bf488772436748824cc8589820c3','withdrawn',NULL,NULL,'2026-12-30 07:45:39.443753');
INSERT INTO "meclear_holds" VALUES('ana','4a9bf7aac134c0a2bbfbd68d7dc0807c','rep_2424a750831f4c8da0ab','ans_125bd6d8ef134250bc2d','withdrawn',NULL,NULL,'2026-12-30 07:45:39.450190');
CREATE TABLE meclear_jobs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	arguments TEXT, 
	attempts INTEGER NOT NULL, 
	result TEXT, 
	error TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
CREATE TABLE meclear_parts (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_parts" VALUES('ana','f728db0ea549b057a07098e4d6ce1f18','{"settings":{}}');
INSERT INTO "meclear_parts" VALUES('ana','d6cf0be00f6357fcafaa7278ceb29141','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('ana','757531c01262a0b114c447e560bc2b04','["f728db0ea549b057a07098e4d6ce1f18","d6cf0be00f6357fcafaa7278ceb29141"]');
INSERT INTO "meclear_parts" VALUES('bo','4a7f4b34ab9a56025fbb4e7516bfc144','{"settings":{}}');
INSERT INTO "meclear_parts" VALUES('bo','3f79214a33a3bafc27e82c0849f1e690','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('bo','504385053e59109085c3621691efb6bb','["4a7f4b34ab9a56025fbb4e7516bfc144","3f79214a33a3bafc27e82c0849f1e690"]');
CREATE TABLE meclear_repairs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_repairs" VALUES('ana','rep_2424a750831f4c8da0ab','ans_125bd6d8ef134250bc2d','8db8bdfe67c5c86499796e332b9c3a7c','applied','{"repair":{"answer_id":"ans_125bd6d8ef134250bc2d","status":"applied","diagnosis":{"verdict":"missing","cleared":[],"blamed":["0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"],"refuted":["0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"],"answer":"I don''t know.","structure":"single","scores":{"0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5":1.855072463768116},"confidence":0.993115338882283,"evidence":[{"shown":["0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":[],"answer":"I don''t know.","outcome":"other"},{"shown":[],"answer":"I don''t know.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":"No, I live in Oslo.","reference":null,"followups":[],"quarantined":["0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":"correction-rep_2424a750831f4c8da0ab","answer":"You live in Oslo.","verified":true,"replays":5,"id":"rep_2424a750831f4c8da0ab","created_at":"2026-12-30T07:45:39.434727+00:00"},"plan":{"keys":{"0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5":"23e1bf488772436748824cc8589820c3"},"quarantine":["0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5"],"suppress":[],"repeats":{},"store_correction":true,"stored_key":"68e8f1ba4228146e3ce4948c482c8714"}}','2026-12-30 07:45:39.434727');
INSERT INTO "meclear_repairs" VALUES('bo','rep_f21e16b3bcfd4738ba4c','ans_fa137ca4db854ad19ec8','38c5efd758618aac0e4a938042ac1d68','proposed','{"repair":{"answer_id":"ans_fa137ca4db854ad19ec8","status":"proposed","diagnosis":{"verdict":"missing","cleared":[],"blamed":["e587f703-84f3-4ff8-bada-081e99f722f0"],"refuted":["e587f703-84f3-4ff8-bada-081e99f722f0"],"answer":"I don''t know.","structure":"single","scores":{"e587f703-84f3-4ff8-bada-081e99f722f0":1.855072463768116},"confidence":0.993115338882283,"evidence":[{"shown":["e587f703-84f3-4ff8-bada-081e99f722f0"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":[],"answer":"I don''t know.","outcome":"other"},{"shown":[],"answer":"I don''t know.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":"No, I live in Oslo.","reference":null,"followups":[],"quarantined":["e587f703-84f3-4ff8-bada-081e99f722f0"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":null,"verified":false,"replays":4,"id":"rep_f21e16b3bcfd4738ba4c","created_at":"2026-12-30T07:45:39.535896+00:00"},"plan":{"keys":{"e587f703-84f3-4ff8-bada-081e99f722f0":"851d181a959178a726ba6c3897f80743"},"quarantine":["e587f703-84f3-4ff8-bada-081e99f722f0"],"suppress":[],"repeats":{},"store_correction":true,"stored_key":null}}','2026-12-30 07:45:39.535896');
CREATE TABLE meclear_revision (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT meclear_revision_pkc PRIMARY KEY (version_num)
);
INSERT INTO "meclear_revision" VALUES('0004');
CREATE TABLE meclear_rulings (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
CREATE TABLE meclear_settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meclear_settings" VALUES('hash_key','65bc3facac98e10580f3accea05b7fa464f408f16ffd018862300846c2e18af3');
CREATE TABLE meclear_sources (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	message TEXT NOT NULL, 
	id TEXT, 
	role TEXT NOT NULL, 
	thread TEXT, 
	stated BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	passages TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", message)
);
CREATE TABLE meclear_threads (
	thread TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	scope TEXT, 
	saver TEXT, 
	journal TEXT, 
	PRIMARY KEY (thread)
);
CREATE TABLE meclear_tombstones (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", cause)
);
INSERT INTO "meclear_tombstones" VALUES('ana','23e1bf488772436748824cc8589820c3','rep_2424a750831f4c8da0ab','refuted','{"text":"d3c621200370807d","facts":[[["4a2d802c5fa1","c39ba17636fa"],["c39ba17636fa"],true,false,true,false]],"names":["c39ba17636fa"],"passages":[],"messages":[],"contents":[],"turn":null}','2026-12-30 07:45:39.443856');
CREATE TABLE meclear_versions (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	id TEXT NOT NULL, 
	text TEXT, 
	fields TEXT NOT NULL, 
	written BOOLEAN NOT NULL, 
	noted_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_versions" VALUES('ana','23e1bf488772436748824cc8589820c3','0c4c77e5-bbf3-4bfb-9915-2f218ecce2b5','User lives in Paris','{"created_at":"2026-12-30T07:45:39.341138+00:00","role":"user"}',1,'2026-12-30 07:45:39.350080');
INSERT INTO "meclear_versions" VALUES('ana','68e8f1ba4228146e3ce4948c482c8714','correction-rep_2424a750831f4c8da0ab','Asked "Where do I live?", the user said: No, I live in Oslo.','{"created_at":"2026-12-30T07:45:39.454589+00:00","role":"user"}',1,'2026-12-30 07:45:39.456828');
INSERT INTO "meclear_versions" VALUES('bo','851d181a959178a726ba6c3897f80743','e587f703-84f3-4ff8-bada-081e99f722f0','User lives in Paris','{"created_at":"2026-12-30T07:45:39.489848+00:00","role":"user"}',1,'2026-12-30 07:45:39.491327');
CREATE INDEX meclear_versions_by_id ON meclear_versions (scope, id);
CREATE INDEX meclear_edges_by_child ON meclear_edges (scope, child);
CREATE INDEX meclear_holds_by_cause ON meclear_holds (scope, cause);
CREATE INDEX meclear_holds_by_origin ON meclear_holds (scope, origin);
CREATE INDEX meclear_holds_by_kind ON meclear_holds (scope, kind);
CREATE INDEX meclear_answers_by_time ON meclear_answers (scope, created_at);
CREATE INDEX meclear_answers_by_thread ON meclear_answers (scope, thread, created_at);
CREATE UNIQUE INDEX meclear_repairs_by_signal ON meclear_repairs (scope, signal);
CREATE INDEX meclear_repairs_by_answer ON meclear_repairs (scope, answer);
CREATE INDEX meclear_repairs_by_time ON meclear_repairs (scope, created_at);
CREATE INDEX meclear_events_by_time ON meclear_events (scope, created_at);
CREATE INDEX meclear_findings_by_rival ON meclear_findings (scope, rival);
CREATE INDEX meclear_erasures_open ON meclear_erasures (open);
CREATE INDEX meclear_threads_by_state ON meclear_threads (state);
CREATE INDEX meclear_answers_by_expiry ON meclear_answers (expires_at);
COMMIT;
