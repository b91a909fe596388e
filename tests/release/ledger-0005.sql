BEGIN TRANSACTION;
CREATE TABLE meclear_aliases (
	scope TEXT NOT NULL, 
	alias TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, alias)
);
INSERT INTO "meclear_aliases" VALUES('ana','7cd2a361-63fe-4276-af9a-028765d99d91','ans_7e1e949448da4e66bcb4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c5d5-458a-7242-aebf-b193abb7e821-0','ans_7e1e949448da4e66bcb4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_e6a259b1-124a-4b21-a334-ed92cd011cc8','ans_7e1e949448da4e66bcb4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c5d5-459f-77b2-b1e0-21f186c15362-0','ans_7e1e949448da4e66bcb4');
INSERT INTO "meclear_aliases" VALUES('ana','acce8e9a-2af8-4225-b8d6-8f14370296d6','ans_7e02766728fd49478467');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c5d5-45ab-7714-8f13-aeba914781d5-0','ans_7e02766728fd49478467');
INSERT INTO "meclear_aliases" VALUES('ana','lc_9ecfc015-2016-4894-a484-6382b1b7b8c5','ans_7e02766728fd49478467');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c5d5-45b7-729c-ae44-9907caa971c0-0','ans_7e02766728fd49478467');
INSERT INTO "meclear_aliases" VALUES('bo','74ef27b1-092f-4b94-a9d9-f87f71ae0bff','ans_7baa4a61eb9d4735a39e');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2c5d5-463d-72cb-8b96-ec4622c125ee-0','ans_7baa4a61eb9d4735a39e');
INSERT INTO "meclear_aliases" VALUES('bo','lc_2d590e1a-cd28-4b9e-a3c9-7092e9bd35d9','ans_7baa4a61eb9d4735a39e');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2c5d5-464a-7667-aa63-c468bbad89b2-0','ans_7baa4a61eb9d4735a39e');
CREATE TABLE meclear_amendments (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	correction TEXT NOT NULL, 
	body TEXT NOT NULL, 
	taken_back_by TEXT, 
	lifted TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_amendments" VALUES('ana','cor_d1895f4f428c44bf9805-1','cor_d1895f4f428c44bf9805','{"id":"cor_d1895f4f428c44bf9805-1","denied":"User lives in Paris","fact":"2141084ab2984e2a7394b8e9d562f4d2","cuts":{"a1ce265699ca62a75a19f121e9f33f81":[[0,19,null,""]],"ae0c7cf8cadc7d9036f7f04f0436935a":[[0,15,null,""]]},"ids":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056"],"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T07:23:38.303011Z"}',NULL,NULL,'2026-12-30 07:23:38.303011');
INSERT INTO "meclear_amendments" VALUES('di','cor_e8bfb8ac806445489f2f-1','cor_e8bfb8ac806445489f2f','{"id":"cor_e8bfb8ac806445489f2f-1","denied":"User lives in Paris","fact":"ccfe1b45c3e43261fcbba7c9af5bf460","cuts":{"2eb27aa3c061315d9001c062764082fb":[[0,19,null,""]]},"ids":["d276e641-1e0b-4a0a-af9e-968847e1af94"],"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T07:23:38.639523Z"}',NULL,NULL,'2026-12-30 07:23:38.639523');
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
INSERT INTO "meclear_answers" VALUES('ana','ans_6ba53c6321d64fd29e54','t1',0,'kept','b94370e4a3c6ec7a63e244646e243f86','fc50fb631c560e80fb1d096f7a6977d4','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"a1ce265699ca62a75a19f121e9f33f81","place":"block","label":"On 30 December 2026: "},{"key":"ae0c7cf8cadc7d9036f7f04f0436935a","place":"block","label":"On 30 December 2026: "},{"key":"55b14fbcd85fbe445bc455e9746abd1b","place":"block","label":"On 30 December 2026: "},{"key":"cacb5dfd768b58736613af9f0620355a","place":"block","label":"On 30 December 2026: "},{"key":"9e270ec16bfe4e155b2e1e35b4d8cd9c","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.252246',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_7e1e949448da4e66bcb4','t1',1,'kept','27b8d13fcb7e59fbe2970d2f060a9d32','83941de7060da1bdbffdbf8186d51c54','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"a1ce265699ca62a75a19f121e9f33f81","place":"block","label":"On 30 December 2026: "},{"key":"ae0c7cf8cadc7d9036f7f04f0436935a","place":"block","label":"On 30 December 2026: "},{"key":"55b14fbcd85fbe445bc455e9746abd1b","place":"block","label":"On 30 December 2026: "},{"key":"cacb5dfd768b58736613af9f0620355a","place":"block","label":"On 30 December 2026: "},{"key":"9e270ec16bfe4e155b2e1e35b4d8cd9c","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.272350',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_9983def00a8348e78b82','t2',0,'kept','b94370e4a3c6ec7a63e244646e243f86','fc50fb631c560e80fb1d096f7a6977d4','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"a1ce265699ca62a75a19f121e9f33f81","place":"block","label":"On 30 December 2026: "},{"key":"ae0c7cf8cadc7d9036f7f04f0436935a","place":"block","label":"On 30 December 2026: "},{"key":"55b14fbcd85fbe445bc455e9746abd1b","place":"block","label":"On 30 December 2026: "},{"key":"cacb5dfd768b58736613af9f0620355a","place":"block","label":"On 30 December 2026: "},{"key":"9e270ec16bfe4e155b2e1e35b4d8cd9c","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.284232',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_7e02766728fd49478467','t2',1,'kept','27b8d13fcb7e59fbe2970d2f060a9d32','83941de7060da1bdbffdbf8186d51c54','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"a1ce265699ca62a75a19f121e9f33f81","place":"block","label":"On 30 December 2026: "},{"key":"ae0c7cf8cadc7d9036f7f04f0436935a","place":"block","label":"On 30 December 2026: "},{"key":"55b14fbcd85fbe445bc455e9746abd1b","place":"block","label":"On 30 December 2026: "},{"key":"cacb5dfd768b58736613af9f0620355a","place":"block","label":"On 30 December 2026: "},{"key":"9e270ec16bfe4e155b2e1e35b4d8cd9c","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.295781',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_40b4cfc0bd63444c82da','t3',0,'kept','cfdc6450304d290011523bad6792892c','0961a76f0880e389fcdd7d825e2473b7','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"bdbb4b605929a318e6b777c21fcffcf3","place":"block","label":"On 30 December 2026: "},{"key":"7bf880708e404bb1499f26a863cdd25c","place":"block","label":"On 30 December 2026: "},{"key":"7b30ff9b86bbd5b6d5c5ba004549e6b7","place":"block","label":"On 30 December 2026: "},{"key":"0ee32dae09dda53d00019c4fb47c60bc","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.430326',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_7baa4a61eb9d4735a39e','t3',1,'kept','f9fff8d53b4b8692f3dbfe46b24e0d55','79576ee5663e3d2c44180c00303385d0','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"bdbb4b605929a318e6b777c21fcffcf3","place":"block","label":"On 30 December 2026: "},{"key":"7bf880708e404bb1499f26a863cdd25c","place":"block","label":"On 30 December 2026: "},{"key":"7b30ff9b86bbd5b6d5c5ba004549e6b7","place":"block","label":"On 30 December 2026: "},{"key":"0ee32dae09dda53d00019c4fb47c60bc","place":"block","label":"On 30 December 2026: "}]}','2026-12-30 07:23:38.443742',NULL);
CREATE TABLE meclear_audits (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", judge)
);
INSERT INTO "meclear_audits" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','words');
INSERT INTO "meclear_audits" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','words');
INSERT INTO "meclear_audits" VALUES('ana','cacb5dfd768b58736613af9f0620355a','words');
INSERT INTO "meclear_audits" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','words');
INSERT INTO "meclear_audits" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','words');
INSERT INTO "meclear_audits" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','cor_d1895f4f428c44bf9805-1');
INSERT INTO "meclear_audits" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','cor_d1895f4f428c44bf9805-1');
INSERT INTO "meclear_audits" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','cor_d1895f4f428c44bf9805-1');
INSERT INTO "meclear_audits" VALUES('ana','cacb5dfd768b58736613af9f0620355a','cor_d1895f4f428c44bf9805-1');
INSERT INTO "meclear_audits" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','cor_d1895f4f428c44bf9805-1');
INSERT INTO "meclear_audits" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','words');
INSERT INTO "meclear_audits" VALUES('bo','7bf880708e404bb1499f26a863cdd25c','words');
INSERT INTO "meclear_audits" VALUES('bo','7b30ff9b86bbd5b6d5c5ba004549e6b7','words');
INSERT INTO "meclear_audits" VALUES('bo','0ee32dae09dda53d00019c4fb47c60bc','words');
INSERT INTO "meclear_audits" VALUES('cy','3b2025f171a186a6f7878edf5ca45ff7','words');
INSERT INTO "meclear_audits" VALUES('cy','102e2ceb2b15c15be053378f905cabd3','words');
INSERT INTO "meclear_audits" VALUES('cy','49fb085ffd14adba76c47293931bb34b','words');
INSERT INTO "meclear_audits" VALUES('di','2eb27aa3c061315d9001c062764082fb','words');
INSERT INTO "meclear_audits" VALUES('di','2eb27aa3c061315d9001c062764082fb','cor_e8bfb8ac806445489f2f-1');
CREATE TABLE meclear_corrections (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	due_at DATETIME, 
	expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_corrections" VALUES('ana','cor_d1895f4f428c44bf9805',NULL,'applied','{"said":{"text":"No, I moved to Oslo.","conversation":[],"answers":["ans_7e1e949448da4e66bcb4"],"author":null,"thread":"t1","purpose":null,"meant":false},"goal":"applied","amendments":[{"id":"cor_d1895f4f428c44bf9805-1","denied":"User lives in Paris","fact":"2141084ab2984e2a7394b8e9d562f4d2","cuts":{"a1ce265699ca62a75a19f121e9f33f81":[[0,19,null,""]],"ae0c7cf8cadc7d9036f7f04f0436935a":[[0,15,null,""]]},"ids":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056"],"withdrawn":{"27b8d13fcb7e59fbe2970d2f060a9d32":[[0,17,null,""],[0,17,null,""]]},"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T07:23:38.303011Z"}],"earlier":{"a1ce265699ca62a75a19f121e9f33f81":[],"ae0c7cf8cadc7d9036f7f04f0436935a":[]},"read":["a1ce265699ca62a75a19f121e9f33f81","ae0c7cf8cadc7d9036f7f04f0436935a","55b14fbcd85fbe445bc455e9746abd1b","cacb5dfd768b58736613af9f0620355a","9e270ec16bfe4e155b2e1e35b4d8cd9c"],"taken_back":[],"unexplained":false,"answer_id":"ans_7e1e949448da4e66bcb4","repair_id":"rep_6c0873740d804d988771","attempts":0,"calls":0,"tokens":0,"id":"cor_d1895f4f428c44bf9805","created_at":"2026-12-30T07:23:38.303011Z"}','2026-12-30 07:23:38.303011',NULL,NULL);
INSERT INTO "meclear_corrections" VALUES('di','cor_e8bfb8ac806445489f2f','8707281cbd2868a32b53c01d189d4a46','applied','{"said":{"text":"I moved to Oslo.","conversation":[],"answers":[],"author":null,"thread":null,"purpose":null,"meant":true},"goal":"applied","amendments":[{"id":"cor_e8bfb8ac806445489f2f-1","denied":"User lives in Paris","fact":"ccfe1b45c3e43261fcbba7c9af5bf460","cuts":{"2eb27aa3c061315d9001c062764082fb":[[0,19,null,""]]},"ids":["d276e641-1e0b-4a0a-af9e-968847e1af94"],"withdrawn":{},"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T07:23:38.639523Z"}],"earlier":{"2eb27aa3c061315d9001c062764082fb":[]},"read":["2eb27aa3c061315d9001c062764082fb"],"taken_back":[],"unexplained":false,"answer_id":null,"repair_id":null,"attempts":0,"calls":0,"tokens":0,"id":"cor_e8bfb8ac806445489f2f","created_at":"2026-12-30T07:23:38.639523Z"}','2026-12-30 07:23:38.639523',NULL,NULL);
CREATE TABLE meclear_edges (
	scope TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	child TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (scope, parent, child, kind)
);
INSERT INTO "meclear_edges" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','ae0c7cf8cadc7d9036f7f04f0436935a','derived');
INSERT INTO "meclear_edges" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','ans_6ba53c6321d64fd29e54','shown');
INSERT INTO "meclear_edges" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','ans_6ba53c6321d64fd29e54','shown');
INSERT INTO "meclear_edges" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','ans_6ba53c6321d64fd29e54','shown');
INSERT INTO "meclear_edges" VALUES('ana','cacb5dfd768b58736613af9f0620355a','ans_6ba53c6321d64fd29e54','shown');
INSERT INTO "meclear_edges" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','ans_6ba53c6321d64fd29e54','shown');
INSERT INTO "meclear_edges" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','ans_7e1e949448da4e66bcb4','shown');
INSERT INTO "meclear_edges" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','ans_7e1e949448da4e66bcb4','shown');
INSERT INTO "meclear_edges" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','ans_7e1e949448da4e66bcb4','shown');
INSERT INTO "meclear_edges" VALUES('ana','cacb5dfd768b58736613af9f0620355a','ans_7e1e949448da4e66bcb4','shown');
INSERT INTO "meclear_edges" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','ans_7e1e949448da4e66bcb4','shown');
INSERT INTO "meclear_edges" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','ans_9983def00a8348e78b82','shown');
INSERT INTO "meclear_edges" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','ans_9983def00a8348e78b82','shown');
INSERT INTO "meclear_edges" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','ans_9983def00a8348e78b82','shown');
INSERT INTO "meclear_edges" VALUES('ana','cacb5dfd768b58736613af9f0620355a','ans_9983def00a8348e78b82','shown');
INSERT INTO "meclear_edges" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','ans_9983def00a8348e78b82','shown');
INSERT INTO "meclear_edges" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','ans_7e02766728fd49478467','shown');
INSERT INTO "meclear_edges" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','ans_7e02766728fd49478467','shown');
INSERT INTO "meclear_edges" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','ans_7e02766728fd49478467','shown');
INSERT INTO "meclear_edges" VALUES('ana','cacb5dfd768b58736613af9f0620355a','ans_7e02766728fd49478467','shown');
INSERT INTO "meclear_edges" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','ans_7e02766728fd49478467','shown');
INSERT INTO "meclear_edges" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','ans_40b4cfc0bd63444c82da','shown');
INSERT INTO "meclear_edges" VALUES('bo','7bf880708e404bb1499f26a863cdd25c','ans_40b4cfc0bd63444c82da','shown');
INSERT INTO "meclear_edges" VALUES('bo','7b30ff9b86bbd5b6d5c5ba004549e6b7','ans_40b4cfc0bd63444c82da','shown');
INSERT INTO "meclear_edges" VALUES('bo','0ee32dae09dda53d00019c4fb47c60bc','ans_40b4cfc0bd63444c82da','shown');
INSERT INTO "meclear_edges" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','ans_7baa4a61eb9d4735a39e','shown');
INSERT INTO "meclear_edges" VALUES('bo','7bf880708e404bb1499f26a863cdd25c','ans_7baa4a61eb9d4735a39e','shown');
INSERT INTO "meclear_edges" VALUES('bo','7b30ff9b86bbd5b6d5c5ba004549e6b7','ans_7baa4a61eb9d4735a39e','shown');
INSERT INTO "meclear_edges" VALUES('bo','0ee32dae09dda53d00019c4fb47c60bc','ans_7baa4a61eb9d4735a39e','shown');
CREATE TABLE meclear_erasures (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	open BOOLEAN NOT NULL, 
	receipt TEXT NOT NULL, 
	work TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_erasures" VALUES('cy','era_2e1db1da6d0e4d38a6b8',0,'{"id":"era_2e1db1da6d0e4d38a6b8","scope":"cy","created_at":"2026-12-30T07:23:38.560328+00:00","checked_at":"2026-12-30T07:23:38.576815+00:00","erased":["4ce70612-9f75-4d70-9d47-25933acaba59"],"kept":[],"rebuilt":[],"whole_scope":false,"surfaces":[{"name":"memories","status":"erased","detail":"Rows and their vectors."},{"name":"ledger","status":"erased","detail":"Texts, answer records, replays, corrections and verdicts."},{"name":"checkpoints","status":"erased","detail":"Every checkpoint and write of the scope''s threads (0)."},{"name":"sqlite files","status":"erased","detail":"No free pages or WAL in ledger.db."}],"out_of_reach":[{"name":"traces and logs","status":"out_of_reach","detail":"What was sent to a tracer or a model''s provider."},{"name":"backups","status":"out_of_reach","detail":"Copies of the files, and disk blocks that were freed."},{"name":"memory of processes","status":"out_of_reach","detail":"A process may hold the text until it ends."}],"mentions":0,"complete":true}','{"keys":["5fd09a2673f08f34e15caf461002ea21"],"marks":{"roots":[[["0b02f985146a","425c7aa63179","a0e269b8da9b","b635b684dfff"],["425c7aa63179","b635b684dfff"],true,false,false,false]],"words":[],"lengths":[],"singular":[[["0b02f985146a","425c7aa63179","a0e269b8da9b","b635b684dfff"],["425c7aa63179","b635b684dfff"],true,false,false,false]],"facts":[],"passages":[],"verbatim":[],"codes":["099428aa35db"],"spared":[],"quotes":{}},"summaries":[],"suspects":[],"doubtful":[],"sharing":0,"missing":[],"tried":["InMemorySaver 1"],"shared":[],"absent":false,"retry":false}','2026-12-30 07:23:38.560328');
CREATE TABLE meclear_events (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_events" VALUES('ana','evt_022f0f503b71444c9077','written','{"memory":"f5732fd1-a8c4-4996-90dd-449d1305b326"}','2026-12-30 07:23:38.187440');
INSERT INTO "meclear_events" VALUES('ana','evt_844871af041745028c8e','written','{"memory":"7b000245-bb36-4adf-adab-ae08a3d343cc"}','2026-12-30 07:23:38.199285');
INSERT INTO "meclear_events" VALUES('ana','evt_80c04c3c550f45dd8fb0','written','{"memory":"ae7cdcf9-3791-4e63-9704-370a06e1bb65"}','2026-12-30 07:23:38.206402');
INSERT INTO "meclear_events" VALUES('ana','evt_9a3c932d335f4fcc9d98','written','{"memory":"2f21d0ab-d82e-4b7f-8f11-8453808a5c50"}','2026-12-30 07:23:38.213005');
INSERT INTO "meclear_events" VALUES('ana','evt_3b569b0ea58d478485b6','written','{"memory":"0378856a-7634-46ed-9abf-5390f24e2056"}','2026-12-30 07:23:38.225549');
INSERT INTO "meclear_events" VALUES('ana','evt_eb9e3660b4194501988e','correction.proposed','{"correction":"cor_d1895f4f428c44bf9805"}','2026-12-30 07:23:38.336382');
INSERT INTO "meclear_events" VALUES('ana','evt_82f39303b53845bb9ba6','repair.proposed','{"repair":"rep_6c0873740d804d988771","answer":"ans_7e1e949448da4e66bcb4"}','2026-12-30 07:23:38.338804');
INSERT INTO "meclear_events" VALUES('ana','evt_1ae1e46f1e034a1c9980','correction.applied','{"correction":"cor_d1895f4f428c44bf9805"}','2026-12-30 07:23:38.349826');
INSERT INTO "meclear_events" VALUES('ana','evt_7923a4c4a38a40899ec7','repair.applied','{"repair":"rep_6c0873740d804d988771","answer":"ans_7e1e949448da4e66bcb4"}','2026-12-30 07:23:38.351561');
INSERT INTO "meclear_events" VALUES('ana','evt_d7dc660ff3f041b7a2f0','repair.proposed','{"repair":"rep_9a6d5c8c282544c68663","answer":"ans_7e02766728fd49478467"}','2026-12-30 07:23:38.393585');
INSERT INTO "meclear_events" VALUES('bo','evt_55c323616b2c416eb738','written','{"memory":"a2f809af-d1f8-4018-aa59-e931e914d437"}','2026-12-30 07:23:38.397963');
INSERT INTO "meclear_events" VALUES('bo','evt_14288178fe664a9c8263','written','{"memory":"daf5f71f-61a0-4b16-8eb8-cde4b87894cc"}','2026-12-30 07:23:38.404534');
INSERT INTO "meclear_events" VALUES('bo','evt_7d07b1e13bd84099ab72','written','{"memory":"e7e2dbe1-4413-4e4e-901b-429d3022fefc"}','2026-12-30 07:23:38.410948');
INSERT INTO "meclear_events" VALUES('bo','evt_0a413b14314549bfaec1','written','{"memory":"267fdc28-1223-4275-8dd7-7c5212886112"}','2026-12-30 07:23:38.417328');
INSERT INTO "meclear_events" VALUES('bo','evt_9b9731e6da874bc482d3','repair.proposed','{"repair":"rep_3727ce97b9cc4004ba17","answer":"ans_7baa4a61eb9d4735a39e"}','2026-12-30 07:23:38.465729');
INSERT INTO "meclear_events" VALUES('bo','evt_c7c053d176b44e1daccc','repair.applied','{"repair":"rep_3727ce97b9cc4004ba17","answer":"ans_7baa4a61eb9d4735a39e"}','2026-12-30 07:23:38.470607');
INSERT INTO "meclear_events" VALUES('cy','evt_86acd2b9f827474b9d27','written','{"memory":"b573e42c-aab0-4bdc-9b7b-70ce8b731f54"}','2026-12-30 07:23:38.495348');
INSERT INTO "meclear_events" VALUES('cy','evt_d9c41348b0c348da8811','written','{"memory":"b9216447-bba0-40df-84c9-f3c4d931d771"}','2026-12-30 07:23:38.505846');
INSERT INTO "meclear_events" VALUES('cy','evt_7edbce58b5064c76b3b8','flagged','{"memories":["b573e42c-aab0-4bdc-9b7b-70ce8b731f54"]}','2026-12-30 07:23:38.512566');
INSERT INTO "meclear_events" VALUES('cy','evt_840b6bc9c2904a79973f','written','{"memory":"0a65d112-7123-4612-ba43-4b2e3d51796e"}','2026-12-30 07:23:38.519663');
INSERT INTO "meclear_events" VALUES('cy','evt_3cc65653cd1c44cfbb7f','written','{"memory":"4ce70612-9f75-4d70-9d47-25933acaba59"}','2026-12-30 07:23:38.530702');
INSERT INTO "meclear_events" VALUES('cy','evt_ef7d7c9201a647e9a54c','erased','{"erasure":"era_2e1db1da6d0e4d38a6b8","memories":["4ce70612-9f75-4d70-9d47-25933acaba59"]}','2026-12-30 07:23:38.569218');
INSERT INTO "meclear_events" VALUES('di','evt_2c463ae54e0d4b139351','written','{"memory":"d276e641-1e0b-4a0a-af9e-968847e1af94"}','2026-12-30 07:23:38.635688');
INSERT INTO "meclear_events" VALUES('di','evt_3621654436374ebfa8f3','correction.proposed','{"correction":"cor_e8bfb8ac806445489f2f"}','2026-12-30 07:23:38.648267');
INSERT INTO "meclear_events" VALUES('di','evt_453e984595c841b29a56','correction.applied','{"correction":"cor_e8bfb8ac806445489f2f"}','2026-12-30 07:23:38.649641');
CREATE TABLE meclear_findings (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	rival TEXT NOT NULL, 
	created_at DATETIME NOT NULL, detail TEXT, 
	PRIMARY KEY (scope, subject, kind, rival)
);
INSERT INTO "meclear_findings" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','plain','','2026-12-30 07:23:38.195361',NULL);
INSERT INTO "meclear_findings" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','plain','','2026-12-30 07:23:38.202943',NULL);
INSERT INTO "meclear_findings" VALUES('ana','cacb5dfd768b58736613af9f0620355a','plain','','2026-12-30 07:23:38.209658',NULL);
INSERT INTO "meclear_findings" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','plain','','2026-12-30 07:23:38.216333',NULL);
INSERT INTO "meclear_findings" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','plain','','2026-12-30 07:23:38.229451',NULL);
INSERT INTO "meclear_findings" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','plain','','2026-12-30 07:23:38.400967',NULL);
INSERT INTO "meclear_findings" VALUES('bo','7bf880708e404bb1499f26a863cdd25c','plain','','2026-12-30 07:23:38.407522',NULL);
INSERT INTO "meclear_findings" VALUES('bo','7b30ff9b86bbd5b6d5c5ba004549e6b7','plain','','2026-12-30 07:23:38.413937',NULL);
INSERT INTO "meclear_findings" VALUES('bo','0ee32dae09dda53d00019c4fb47c60bc','plain','','2026-12-30 07:23:38.420432',NULL);
INSERT INTO "meclear_findings" VALUES('cy','3b2025f171a186a6f7878edf5ca45ff7','plain','','2026-12-30 07:23:38.498794',NULL);
INSERT INTO "meclear_findings" VALUES('cy','3b2025f171a186a6f7878edf5ca45ff7','superseded','102e2ceb2b15c15be053378f905cabd3','2026-12-30 07:23:38.510691',NULL);
INSERT INTO "meclear_findings" VALUES('cy','49fb085ffd14adba76c47293931bb34b','plain','','2026-12-30 07:23:38.527029',NULL);
INSERT INTO "meclear_findings" VALUES('di','2eb27aa3c061315d9001c062764082fb','plain','','2026-12-30 07:23:38.638655',NULL);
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
INSERT INTO "meclear_holds" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','cor_d1895f4f428c44bf9805','cor_d1895f4f428c44bf9805-1','quarantined',NULL,NULL,'2026-12-30 07:23:38.349259');
INSERT INTO "meclear_holds" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','cor_d1895f4f428c44bf9805','cor_d1895f4f428c44bf9805-1','quarantined',NULL,NULL,'2026-12-30 07:23:38.349493');
INSERT INTO "meclear_holds" VALUES('ana','27b8d13fcb7e59fbe2970d2f060a9d32','cor_d1895f4f428c44bf9805','cor_d1895f4f428c44bf9805-1','withdrawn','{"spans":[[0,17,null,""],[0,17,null,""]]}',NULL,'2026-12-30 07:23:38.349562');
INSERT INTO "meclear_holds" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','rep_3727ce97b9cc4004ba17','bdbb4b605929a318e6b777c21fcffcf3','suppressed','{"words":["305770358318"],"asks":["where"],"spans":null}','2126-12-06 07:23:38.468613','2026-12-30 07:23:38.469793');
INSERT INTO "meclear_holds" VALUES('bo','f9fff8d53b4b8692f3dbfe46b24e0d55','rep_3727ce97b9cc4004ba17','bdbb4b605929a318e6b777c21fcffcf3','withdrawn',NULL,'2126-12-06 07:23:38.468613','2026-12-30 07:23:38.469929');
INSERT INTO "meclear_holds" VALUES('bo','f9fff8d53b4b8692f3dbfe46b24e0d55','rep_3727ce97b9cc4004ba17','ans_7baa4a61eb9d4735a39e','withdrawn',NULL,NULL,'2026-12-30 07:23:38.470014');
INSERT INTO "meclear_holds" VALUES('cy','5fd09a2673f08f34e15caf461002ea21','era_2e1db1da6d0e4d38a6b8','5fd09a2673f08f34e15caf461002ea21','erased',NULL,NULL,'2026-12-30 07:23:38.563802');
INSERT INTO "meclear_holds" VALUES('di','2eb27aa3c061315d9001c062764082fb','cor_e8bfb8ac806445489f2f','cor_e8bfb8ac806445489f2f-1','cut','{"spans":[[0,19,null,""]]}',NULL,'2026-12-30 07:23:38.649427');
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
INSERT INTO "meclear_jobs" VALUES('bo','job_55371d5d517c413a8eab','repair','done',NULL,1,'rep_3727ce97b9cc4004ba17',NULL,'2026-12-30 07:23:38.448503');
CREATE TABLE meclear_parts (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_parts" VALUES('ana','ada336240d652bf7a92cda043b166836','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('ana','cc036ebef224aefb4a8ef70a3488bec1','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('ana','fc50fb631c560e80fb1d096f7a6977d4','["ada336240d652bf7a92cda043b166836","cc036ebef224aefb4a8ef70a3488bec1"]');
INSERT INTO "meclear_parts" VALUES('ana','9b385a0f819a128d887bb2da88a46b9f','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('ana','20eaad9e616fdd73938129f74b995e3d','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('ana','83941de7060da1bdbffdbf8186d51c54','["ada336240d652bf7a92cda043b166836","cc036ebef224aefb4a8ef70a3488bec1","9b385a0f819a128d887bb2da88a46b9f","20eaad9e616fdd73938129f74b995e3d"]');
INSERT INTO "meclear_parts" VALUES('bo','990870860a4e763ccd4f5cc7cdf0efa9','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('bo','e02dacdb0635050006dbad14619fc7db','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('bo','0961a76f0880e389fcdd7d825e2473b7','["990870860a4e763ccd4f5cc7cdf0efa9","e02dacdb0635050006dbad14619fc7db"]');
INSERT INTO "meclear_parts" VALUES('bo','61e8d45e99a656aa18240de921c1d1ae','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('bo','ace38b84632522fc94b0b75bf4aa6785','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('bo','79576ee5663e3d2c44180c00303385d0','["990870860a4e763ccd4f5cc7cdf0efa9","e02dacdb0635050006dbad14619fc7db","61e8d45e99a656aa18240de921c1d1ae","ace38b84632522fc94b0b75bf4aa6785"]');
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
INSERT INTO "meclear_repairs" VALUES('ana','rep_6c0873740d804d988771','ans_7e1e949448da4e66bcb4','0b9912b34a2f24acc0dd96802056eb18','applied','{"repair":{"answer_id":"ans_7e1e949448da4e66bcb4","status":"applied","diagnosis":{"verdict":"recovered","cleared":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"blamed":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"refuted":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"answer":"You live in Oslo.","structure":"single","scores":{"f5732fd1-a8c4-4996-90dd-449d1305b326":2.8559077809798272,"0378856a-7634-46ed-9abf-5390f24e2056":0.6296296296296297,"7b000245-bb36-4adf-adab-ae08a3d343cc":0.24390243902439024,"ae7cdcf9-3791-4e63-9704-370a06e1bb65":0.47619047619047616,"2f21d0ab-d82e-4b7f-8f11-8453808a5c50":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":"No, I moved to Oslo.","reference":null,"followups":[],"quarantined":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":"cor_d1895f4f428c44bf9805-1","answer":"You live in Oslo.","verified":true,"replays":5,"id":"rep_6c0873740d804d988771","created_at":"2026-12-30T07:23:38.334542Z","cut":[],"correction_id":"cor_d1895f4f428c44bf9805"},"plan":{"keys":{"f5732fd1-a8c4-4996-90dd-449d1305b326":"a1ce265699ca62a75a19f121e9f33f81","0378856a-7634-46ed-9abf-5390f24e2056":"ae0c7cf8cadc7d9036f7f04f0436935a","7b000245-bb36-4adf-adab-ae08a3d343cc":"55b14fbcd85fbe445bc455e9746abd1b","ae7cdcf9-3791-4e63-9704-370a06e1bb65":"cacb5dfd768b58736613af9f0620355a","2f21d0ab-d82e-4b7f-8f11-8453808a5c50":"9e270ec16bfe4e155b2e1e35b4d8cd9c"},"quarantine":[],"suppress":[],"repeats":{},"spans":{},"stored_key":null}}','2026-12-30 07:23:38.334542');
INSERT INTO "meclear_repairs" VALUES('ana','rep_9a6d5c8c282544c68663','ans_7e02766728fd49478467','afd1667525c28cad329544994acc964c','proposed','{"repair":{"answer_id":"ans_7e02766728fd49478467","status":"proposed","diagnosis":{"verdict":"recovered","cleared":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"blamed":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"refuted":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"answer":"You live in Oslo.","structure":"single","scores":{"f5732fd1-a8c4-4996-90dd-449d1305b326":2.8559077809798272,"0378856a-7634-46ed-9abf-5390f24e2056":0.6296296296296297,"7b000245-bb36-4adf-adab-ae08a3d343cc":0.24390243902439024,"ae7cdcf9-3791-4e63-9704-370a06e1bb65":0.47619047619047616,"2f21d0ab-d82e-4b7f-8f11-8453808a5c50":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["0378856a-7634-46ed-9abf-5390f24e2056","7b000245-bb36-4adf-adab-ae08a3d343cc","ae7cdcf9-3791-4e63-9704-370a06e1bb65","2f21d0ab-d82e-4b7f-8f11-8453808a5c50"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":null,"reference":"Oslo","followups":[],"quarantined":["f5732fd1-a8c4-4996-90dd-449d1305b326","0378856a-7634-46ed-9abf-5390f24e2056"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":null,"verified":false,"replays":4,"id":"rep_9a6d5c8c282544c68663","created_at":"2026-12-30T07:23:38.391923Z","cut":[],"correction_id":null},"plan":{"keys":{"f5732fd1-a8c4-4996-90dd-449d1305b326":"a1ce265699ca62a75a19f121e9f33f81","0378856a-7634-46ed-9abf-5390f24e2056":"ae0c7cf8cadc7d9036f7f04f0436935a","7b000245-bb36-4adf-adab-ae08a3d343cc":"55b14fbcd85fbe445bc455e9746abd1b","ae7cdcf9-3791-4e63-9704-370a06e1bb65":"cacb5dfd768b58736613af9f0620355a","2f21d0ab-d82e-4b7f-8f11-8453808a5c50":"9e270ec16bfe4e155b2e1e35b4d8cd9c"},"quarantine":["f5732fd1-a8c4-4996-90dd-449d1305b326"],"suppress":[],"repeats":{},"spans":{},"stored_key":null}}','2026-12-30 07:23:38.391923');
INSERT INTO "meclear_repairs" VALUES('bo','rep_3727ce97b9cc4004ba17','ans_7baa4a61eb9d4735a39e','f54a1fcb30379e2438ca84b5293bf9c4','applied','{"repair":{"answer_id":"ans_7baa4a61eb9d4735a39e","status":"applied","diagnosis":{"verdict":"unverified","cleared":[],"blamed":["a2f809af-d1f8-4018-aa59-e931e914d437"],"refuted":[],"answer":"You live in Oslo.","structure":"single","scores":{"a2f809af-d1f8-4018-aa59-e931e914d437":1.855072463768116,"daf5f71f-61a0-4b16-8eb8-cde4b87894cc":0.47619047619047616,"e7e2dbe1-4413-4e4e-901b-429d3022fefc":0.47619047619047616,"267fdc28-1223-4275-8dd7-7c5212886112":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["a2f809af-d1f8-4018-aa59-e931e914d437","daf5f71f-61a0-4b16-8eb8-cde4b87894cc","e7e2dbe1-4413-4e4e-901b-429d3022fefc","267fdc28-1223-4275-8dd7-7c5212886112"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["daf5f71f-61a0-4b16-8eb8-cde4b87894cc","e7e2dbe1-4413-4e4e-901b-429d3022fefc","267fdc28-1223-4275-8dd7-7c5212886112"],"answer":"You live in Oslo.","outcome":"other"},{"shown":["daf5f71f-61a0-4b16-8eb8-cde4b87894cc","e7e2dbe1-4413-4e4e-901b-429d3022fefc","267fdc28-1223-4275-8dd7-7c5212886112"],"answer":"You live in Oslo.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":null,"reference":null,"followups":[],"quarantined":[],"suppressed":["a2f809af-d1f8-4018-aa59-e931e914d437"],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":false,"replays":4,"id":"rep_3727ce97b9cc4004ba17","created_at":"2026-12-30T07:23:38.463948Z","cut":[],"correction_id":null},"plan":{"keys":{"a2f809af-d1f8-4018-aa59-e931e914d437":"bdbb4b605929a318e6b777c21fcffcf3","daf5f71f-61a0-4b16-8eb8-cde4b87894cc":"7bf880708e404bb1499f26a863cdd25c","e7e2dbe1-4413-4e4e-901b-429d3022fefc":"7b30ff9b86bbd5b6d5c5ba004549e6b7","267fdc28-1223-4275-8dd7-7c5212886112":"0ee32dae09dda53d00019c4fb47c60bc"},"quarantine":[],"suppress":["a2f809af-d1f8-4018-aa59-e931e914d437"],"repeats":{},"spans":{},"stored_key":null}}','2026-12-30 07:23:38.463948');
CREATE TABLE meclear_revision (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT meclear_revision_pkc PRIMARY KEY (version_num)
);
INSERT INTO "meclear_revision" VALUES('0005');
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
INSERT INTO "meclear_settings" VALUES('hash_key','5a090e6be0229c7668b869e6c0e9516bffc237181a547c5407d17651e3397109');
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
INSERT INTO "meclear_tombstones" VALUES('cy','5fd09a2673f08f34e15caf461002ea21','era_2e1db1da6d0e4d38a6b8','erased','{"text":"7af2a86010a7087e","facts":[[["0b02f985146a","425c7aa63179","a0e269b8da9b","b635b684dfff"],["425c7aa63179","b635b684dfff"],true,false,false,false]],"names":[],"passages":[],"messages":[],"contents":[],"turn":null}','2026-12-30 07:23:38.562903');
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
INSERT INTO "meclear_versions" VALUES('ana','a1ce265699ca62a75a19f121e9f33f81','f5732fd1-a8c4-4996-90dd-449d1305b326','User lives in Paris','{"created_at":"2026-12-30T07:23:38.179240+00:00","role":"user"}',1,'2026-12-30 07:23:38.183893');
INSERT INTO "meclear_versions" VALUES('ana','55b14fbcd85fbe445bc455e9746abd1b','7b000245-bb36-4adf-adab-ae08a3d343cc','User''s home is a flat in Oslo','{"created_at":"2026-12-30T07:23:38.196470+00:00","role":"user"}',1,'2026-12-30 07:23:38.198156');
INSERT INTO "meclear_versions" VALUES('ana','cacb5dfd768b58736613af9f0620355a','ae7cdcf9-3791-4e63-9704-370a06e1bb65','User drinks green tea','{"created_at":"2026-12-30T07:23:38.203754+00:00","role":"user"}',1,'2026-12-30 07:23:38.205363');
INSERT INTO "meclear_versions" VALUES('ana','9e270ec16bfe4e155b2e1e35b4d8cd9c','2f21d0ab-d82e-4b7f-8f11-8453808a5c50','User has a cat called Miso','{"created_at":"2026-12-30T07:23:38.210472+00:00","role":"user"}',1,'2026-12-30 07:23:38.211986');
INSERT INTO "meclear_versions" VALUES('ana','ae0c7cf8cadc7d9036f7f04f0436935a','0378856a-7634-46ed-9abf-5390f24e2056','Takes the Métro','{"created_at":"2026-12-30T07:23:38.217141+00:00","role":"user","derived_from":["f5732fd1-a8c4-4996-90dd-449d1305b326"]}',1,'2026-12-30 07:23:38.224305');
INSERT INTO "meclear_versions" VALUES('ana','2141084ab2984e2a7394b8e9d562f4d2','cor_d1895f4f428c44bf9805-1','I moved to Oslo.','{"created_at":"2026-12-30T07:23:38.303011+00:00","role":"user"}',0,'2026-12-30 07:23:38.335985');
INSERT INTO "meclear_versions" VALUES('bo','bdbb4b605929a318e6b777c21fcffcf3','a2f809af-d1f8-4018-aa59-e931e914d437','User lives in Paris','{"created_at":"2026-12-30T07:23:38.395003+00:00","role":"user"}',1,'2026-12-30 07:23:38.396688');
INSERT INTO "meclear_versions" VALUES('bo','7bf880708e404bb1499f26a863cdd25c','daf5f71f-61a0-4b16-8eb8-cde4b87894cc','User''s home is a flat in Oslo','{"created_at":"2026-12-30T07:23:38.401929+00:00","role":"user"}',1,'2026-12-30 07:23:38.403483');
INSERT INTO "meclear_versions" VALUES('bo','7b30ff9b86bbd5b6d5c5ba004549e6b7','e7e2dbe1-4413-4e4e-901b-429d3022fefc','User drinks green tea','{"created_at":"2026-12-30T07:23:38.408381+00:00","role":"user"}',1,'2026-12-30 07:23:38.409862');
INSERT INTO "meclear_versions" VALUES('bo','0ee32dae09dda53d00019c4fb47c60bc','267fdc28-1223-4275-8dd7-7c5212886112','User has a cat called Miso','{"created_at":"2026-12-30T07:23:38.414658+00:00","role":"user"}',1,'2026-12-30 07:23:38.416166');
INSERT INTO "meclear_versions" VALUES('cy','3b2025f171a186a6f7878edf5ca45ff7','b573e42c-aab0-4bdc-9b7b-70ce8b731f54','Lives in Paris.','{"created_at":"2024-03-01T00:00:00+00:00","role":"user"}',1,'2026-12-30 07:23:38.493935');
INSERT INTO "meclear_versions" VALUES('cy','102e2ceb2b15c15be053378f905cabd3','b9216447-bba0-40df-84c9-f3c4d931d771','Moved to Oslo.','{"created_at":"2025-09-01T00:00:00+00:00","role":"user"}',1,'2026-12-30 07:23:38.504804');
INSERT INTO "meclear_versions" VALUES('cy','49fb085ffd14adba76c47293931bb34b','0a65d112-7123-4612-ba43-4b2e3d51796e','Has asthma.','{"created_at":"2026-12-30T07:23:38.516988+00:00","role":"user","purposes":["care"]}',1,'2026-12-30 07:23:38.518651');
INSERT INTO "meclear_versions" VALUES('cy','5fd09a2673f08f34e15caf461002ea21','4ce70612-9f75-4d70-9d47-25933acaba59',NULL,'{}',1,'2026-12-30 07:23:38.529493');
INSERT INTO "meclear_versions" VALUES('di','2eb27aa3c061315d9001c062764082fb','d276e641-1e0b-4a0a-af9e-968847e1af94','User lives in Paris.
User is allergic to shellfish.','{"created_at":"2026-12-30T07:23:38.632640+00:00","role":"user"}',1,'2026-12-30 07:23:38.634662');
INSERT INTO "meclear_versions" VALUES('di','ccfe1b45c3e43261fcbba7c9af5bf460','cor_e8bfb8ac806445489f2f-1','I moved to Oslo.','{"created_at":"2026-12-30T07:23:38.639523+00:00","role":"user"}',0,'2026-12-30 07:23:38.647983');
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
CREATE UNIQUE INDEX meclear_corrections_by_signal ON meclear_corrections (scope, signal);
CREATE INDEX meclear_corrections_by_time ON meclear_corrections (scope, created_at);
CREATE INDEX meclear_corrections_by_due ON meclear_corrections (scope, due_at);
CREATE INDEX meclear_corrections_by_expiry ON meclear_corrections (expires_at);
CREATE INDEX meclear_amendments_by_time ON meclear_amendments (scope, created_at);
COMMIT;
